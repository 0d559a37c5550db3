"""Terms, their JSON form, and intervals."""
