"""The built-in CodeSide bots."""
