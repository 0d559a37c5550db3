"""Facts, and the signs and ranges that are evident from them."""
