"""The controls, dialogs and settings that all parts of the window share."""
