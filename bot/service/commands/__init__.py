"""The commands that need more than the rules: the store, other campaigns, or a reply that changes nothing."""
