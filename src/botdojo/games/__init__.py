"""The built-in games. They are found through the `botdojo.games` entry points, like any other."""
