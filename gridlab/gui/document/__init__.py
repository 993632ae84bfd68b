"""The open world file: its edits, saving it, and recovering it after a crash."""
