"""World files, saved runs, step logs and importers."""
