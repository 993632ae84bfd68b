"""Maps, plots and animations, for the window, the command line and notebooks. Qt, but no window."""
