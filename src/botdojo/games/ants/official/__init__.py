"""The replay JSON of the contest's own referee and viewer."""
