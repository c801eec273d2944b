"""Running bots: workers, supervision, the fork server, pipes, the clock and stderr."""
