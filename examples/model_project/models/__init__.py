"""This project's own models. The name does not collide with `lemmacheck.models`."""
