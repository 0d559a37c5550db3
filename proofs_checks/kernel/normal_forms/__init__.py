"""From a formula to its normal form, with the conditions that define it."""
