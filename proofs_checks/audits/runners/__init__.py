"""One runner for each kind of check. Each turns an item into a `Result`."""
