"""File > Watch my script: runs it in the background, and shows its record in the Learn view."""
