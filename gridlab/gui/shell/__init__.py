"""The application and its main window, which put the other parts together."""
