"""A run: advancing it, going back in it, looking at it, and putting its steps into words."""
