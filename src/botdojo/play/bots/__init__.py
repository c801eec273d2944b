"""What a BOT means: parsing, versions, freezing and building."""
