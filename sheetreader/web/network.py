"""This computer's address at home."""

import socket


def home_address() -> str:
    """The address on the default route. Connecting a UDP socket only picks the route; nothing is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # an address reserved for documentation
            return str(probe.getsockname()[0])
    except OSError:
        return "127.0.0.1"


def phone_url(port: int | str, secret: str) -> str:
    return f"http://{home_address()}:{port}/?key={secret}"
