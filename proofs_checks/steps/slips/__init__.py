"""The search for a slip in a link that does not follow."""
