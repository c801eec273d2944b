"""Search algorithms that know no game, compiled together with the hooks that a game passes."""
