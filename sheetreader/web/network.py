"""This computer's addresses at home."""

import ipaddress
import re

import ifaddr

_VIRTUAL = re.compile(r"virtual|vethernet|vmware|vmnet|vbox|virbr|docker|vpn|wireguard|^(br-|veth|u?tun|tap|wg)", re.I)


def home_addresses() -> list[str]:
    """The likeliest first: that of a real adapter, in the range that home routers use."""
    ranked = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not address.is_private, not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not (address := ipaddress.ip_address(ip.ip)).is_loopback
        and not address.is_link_local
    ]
    return [rank[-1] for rank in sorted(ranked)] or ["127.0.0.1"]


def phone_urls(port: int | str, secret: str) -> list[str]:
    return [f"http://{address}:{port}/?key={secret}" for address in home_addresses()]
