"""The methods of the portfolio, by subject. Each proposes steps of the kernel's rules."""
