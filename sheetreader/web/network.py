"""This computer's addresses at home. Nothing is sent to find them."""

import ctypes
import ipaddress
import os
import re
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import ifaddr

_VIRTUAL = re.compile(
    r"virtual|vethernet|vmware|vmnet|vbox|virbr|docker|vpn|wireguard|tailscale|zerotier|hamachi|tunnel|bluetooth"
    r"|^(br-|veth|u?tun|tap|wg|zt|lx[cd]br)",
    re.IGNORECASE,
)
_WINDOWS_ROUTE = struct.Struct("<5I36x")  # MIB_IPFORWARDROW: destination, mask, policy, next hop, adapter's index
_WINDOWS_TABLE_BYTES = 1 << 18


class _Candidate(NamedTuple):
    """In the order of these fields, the likeliest comes first."""

    down: bool
    virtual: bool
    without_router: bool
    public: bool
    unusual_range: bool
    address: str


def _has_router(adapter: ifaddr.Adapter) -> bool:
    """Whether a default route leaves by this adapter. False where the system does not say."""
    if sys.platform == "win32":
        table, size = ctypes.create_string_buffer(_WINDOWS_TABLE_BYTES), ctypes.c_ulong(_WINDOWS_TABLE_BYTES)
        if ctypes.windll.iphlpapi.GetIpForwardTable(table, ctypes.byref(size), False):
            return False
        (count,) = struct.unpack_from("<I", table)
        routes = _WINDOWS_ROUTE.iter_unpack(table.raw[4 : 4 + count * _WINDOWS_ROUTE.size])
        return any(mask == 0 and index == adapter.index for _, mask, _, _, index in routes)
    with suppress(OSError):
        lines = Path("/proc/net/route").read_bytes().splitlines()
        return any(line.split()[:2] == [os.fsencode(adapter.nice_name), b"00000000"] for line in lines)
    return False


def _is_up(adapter: ifaddr.Adapter, address: str) -> bool:
    """An unplugged adapter keeps its address. Linux says so in /sys, and Windows lets nobody bind to it."""
    with suppress(OSError):
        if Path("/sys/class/net", adapter.nice_name, "operstate").read_text().strip() in ("down", "lowerlayerdown"):
            return False
    try:
        with socket.socket() as unused:
            unused.bind((address, 0))
    except OSError:
        return False
    return True


def home_addresses() -> list[str]:
    """The likeliest first: that of a real adapter that is up and leads to a router. Empty without a network."""
    candidates = []
    for adapter in ifaddr.get_adapters():
        for text in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            address = ipaddress.ip_address(text)
            if address.is_loopback or address.is_link_local or address.is_unspecified:
                continue
            candidate = _Candidate(
                down=not _is_up(adapter, text),
                virtual=bool(_VIRTUAL.search(adapter.nice_name)),
                without_router=not _has_router(adapter),
                public=not address.is_private,
                unusual_range=not text.startswith("192.168."),
                address=text,
            )
            candidates.append(candidate)
    usable = [candidate for candidate in candidates if not candidate.down] or candidates
    return [candidate.address for candidate in sorted(usable)]
