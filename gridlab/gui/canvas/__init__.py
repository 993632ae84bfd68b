"""The widget that shows a map, and lets it be zoomed, panned and selected."""
