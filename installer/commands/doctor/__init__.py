"""`guardpack doctor`: whether the hooks really protect this folder, and if not, why."""
