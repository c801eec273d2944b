"""The champion, one idea a module. `bot` puts them together."""
