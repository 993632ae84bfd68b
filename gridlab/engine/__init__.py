"""One run: advance, seek, snapshots, and steps put into words."""
