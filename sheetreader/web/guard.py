"""Who may use the page: this computer always, and a phone that has the secret of the QR code."""

import ipaddress
import platform
import re
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from flask import Response, abort, request

from sheetreader.storage.folder import plain_errors
from sheetreader.system.whole_files import write_whole

COOKIE = "sheetreader_key"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_SECRET = re.compile(rb"[!-~]{16,}")  # printable ASCII, without blanks
_PUBLIC = ("/static/icon-192.png", "/static/icon-512.png")  # a phone fetches its home screen's icon without cookies
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _host() -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def _same(text: str, secret: str) -> bool:
    return secrets.compare_digest(text.encode(errors="replace"), secret.encode(errors="replace"))


def from_this_computer() -> bool:
    """The name must be a local one too, or this may be a stranger's page, or a proxy for somebody else."""
    return _is_loopback(request.remote_addr or "") and _is_loopback(_host())


class Guard:
    def __init__(self, folder: Path, lan: bool, addresses: Callable[[], list[str]] = list) -> None:
        """`addresses` gives those of this computer at home, the likeliest first."""
        self.folder, self.lan, self.addresses = folder, lan, addresses
        self._changing = threading.RLock()

    def secret(self, renew: bool = False) -> str:
        """Kept in the archive's folder, so that phones stay paired across restarts. A damaged one is replaced."""
        path = self.folder / "lan-secret"
        with self._changing, plain_errors(self.folder):
            secret = path.read_bytes().strip() if path.is_file() else b""
            if renew or not _SECRET.fullmatch(secret):
                secret = secrets.token_urlsafe(18).encode()
                write_whole(path, [secret], mode=0o600)
            return secret.decode()

    def phone_urls(self, port: int | str) -> list[str]:
        return [f"http://{address}:{port}/?key={self.secret()}" for address in self.addresses()] if self.lan else []

    def _own_host(self) -> bool:
        """Any other name may be a stranger's that was pointed at this computer."""
        host, name = _host(), platform.node().lower()
        if not self.lan or _is_loopback(host):
            return _is_loopback(host)
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return host in (name, f"{name}.local")
        return True

    def admit(self) -> None:
        if not self._own_host():
            abort(403)
        if request.method not in ("GET", "HEAD"):
            own = f"{request.scheme}://{request.host}"
            is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
            if is_foreign or request.headers.get("Origin", own) != own:
                abort(403)
        if not self.lan or from_this_computer() or request.path in _PUBLIC:
            return
        secret = self.secret()
        offered = (request.args.get("key", ""), request.cookies.get(COOKIE, ""))
        if not any(_same(text, secret) for text in offered):
            abort(403)

    def pair(self, response: Response) -> Response:
        """Remember a browser that came with the key.

        It is not sent on to an address without the key: a QR scanner's own browser has its own cookies, and hands
        only the address to the real one.
        """
        if self.lan and "key" in request.args and _same(request.args["key"], secret := self.secret()):
            response.set_cookie(COOKIE, secret, COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response


def harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
