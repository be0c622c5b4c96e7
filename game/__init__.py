"""The application: command line, window, and the world that the systems run in."""
