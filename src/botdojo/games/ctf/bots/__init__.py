"""The built-in commanders."""
