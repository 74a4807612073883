"""What counts as a secret, and how one is masked."""
