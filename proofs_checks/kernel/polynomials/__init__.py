"""Certificates that polynomial facts imply a polynomial goal."""
