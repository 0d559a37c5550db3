"""Results and reports: their fields, their reader and their wording."""
