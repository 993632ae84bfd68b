"""The picture of a world: `scene` says what to show, and `painting` draws it."""
