"""What each command does under every rule set."""
