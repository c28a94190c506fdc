"""Who may use the page."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from flask import Response, abort, redirect, request
from werkzeug import Response as BaseResponse

from sheetreader.archive.database import plain_errors
from sheetreader.system.writing import write_whole

COOKIE = "sheetreader_key"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    folder: Path
    lan: bool

    def secret(self, renew: bool = False) -> str:
        """Kept in the archive's folder, so that phones stay paired across restarts."""
        path = self.folder / "lan-secret"
        with plain_errors(self.folder):
            if renew or not path.is_file() or path.stat().st_size < 16:
                write_whole(path, [secrets.token_urlsafe(18).encode()], mode=0o600)
            return path.read_text(encoding="ascii", errors="ignore").strip()

    def _own_host(self) -> bool:
        """Any other name may be a stranger's that was pointed at this computer."""
        try:
            host = urlsplit(f"//{request.host}").hostname or ""
            name = socket.gethostname().lower()
            if host == "localhost" or (self.lan and host in (name, f"{name}.local")):
                return True
            return ipaddress.ip_address(host).is_loopback or self.lan
        except ValueError:
            return False

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self.secret().encode())

    def paired(self, path: str) -> BaseResponse:
        response = redirect(path, 303)
        response.set_cookie(COOKIE, self.secret(), COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    def admit(self) -> BaseResponse | None:
        if not self._own_host():
            abort(403)
        if request.method not in ("GET", "HEAD"):
            own = f"{request.scheme}://{request.host}"
            if request.headers.get("Origin", own) != own or request.headers.get("Sec-Fetch-Site") in (
                "cross-site",
                "same-site",
            ):
                abort(403)
        if self.lan and self._is_secret(request.args.get("key", "")):
            return self.paired("/connect" if request.path == "/connect" else "/")
        if self.lan and not self._is_secret(request.cookies.get(COOKIE, "")):
            abort(403)
        return None


def harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
