"""The trusted base: what replays a certificate and rechecks a witness."""

import lazy_loader

# __init__.pyi lists all that other rooms may import. Each name is loaded on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
