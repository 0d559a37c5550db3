"""From a statement to its verdict, and from a report back to its evidence."""
