"""The verdict on a table of Q or V. It begins in `check`."""
