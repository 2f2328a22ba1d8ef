"""All that knows Discord: the client, its cogs, and how a reply becomes a message."""
