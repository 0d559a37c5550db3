"""The search for polynomial certificates. Nothing here is trusted: the kernel decides."""
