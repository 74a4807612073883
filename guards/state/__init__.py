"""What guardpack stores for a user: sessions, grants, snapshots and the log."""
