"""What the kernel knows of each function: its normal form, range, continuity and derivative."""
