"""Terms, their JSON form and their values in ball arithmetic."""
