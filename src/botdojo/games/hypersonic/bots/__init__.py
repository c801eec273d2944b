"""The bots that come with Hypersonic."""
