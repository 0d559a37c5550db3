"""Collects claim files and audits as pytest items."""
