"""Database clients, and the scripts that they are given."""
