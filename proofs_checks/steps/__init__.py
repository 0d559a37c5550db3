"""A document's links: which facts are in force at each, and whether it follows from them."""
