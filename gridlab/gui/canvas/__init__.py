"""The picture of the world: a pure painter, and the widget over it."""
