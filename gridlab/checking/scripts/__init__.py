"""The verdict on what a watched script did. It begins in `check`."""
