"""The champion: one idea a module, put together in `bot`."""
