"""The commands that start the web page."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sheetreader.cli import common as c
from sheetreader.errors import SheetReaderError
from sheetreader.texts import say

app = typer.Typer()
PORT = 8066


def _print_code(address: str) -> None:
    import segno

    segno.make(address).terminal(compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
    sys.stdout.flush()


def _open_browser(address: str) -> None:
    import os
    import threading
    import webbrowser

    has_desktop = sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_desktop or os.environ.get("BROWSER"):  # else a text browser would take over the terminal
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


@app.command()
def serve(
    lang: c.Lang,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on your home network in, by a QR code.")] = False,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", help="Make a new QR code; the old one stops working.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page in this computer's browser.")] = True,
    folder: c.Folder = None,
) -> None:
    """Start the web page."""
    import logging
    import socket

    import waitress

    from sheetreader.web.app import create_app
    from sheetreader.web.camera_routes import MOST_UPLOAD
    from sheetreader.web.guard import Guard
    from sheetreader.web.network import phone_urls

    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        raise SheetReaderError("port_taken", {"port": port, "cause": error.strerror}) from error
    archive, port = c.open_archive(folder), listener.getsockname()[1]
    guard = Guard(archive.folder, lan)
    secret = guard.secret(new_secret) if lan or new_secret else ""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_app(archive, guard, lang), sockets=[listener], threads=8, max_request_body_size=MOST_UPLOAD
    )
    here = f"http://127.0.0.1:{port}/" + f"connect?key={secret}" * lan
    c.tell(say("web.on_this_computer", lang, address=here))
    if lan:
        address = phone_urls(port, secret)[0]
        c.tell(say("web.on_the_phone", lang, address=address))
        _print_code(address)
    c.tell(say("web.how_to_stop", lang))
    if browser:
        _open_browser(here)
    server.run()


@app.command()
def shortcut(
    lang: c.Lang,
    into: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to put it.", show_default="the desktop")
    ] = None,
    folder: c.Folder = None,
) -> None:
    """Put a shortcut on the desktop that starts `serve --lan`."""
    import platformdirs

    from sheetreader.web.shortcut import shortcut as make

    archive = str(c.open_archive(folder).folder.resolve())
    command = [sys.executable, "-m", "sheetreader", "serve", "--lan", "--lang", lang, "--archive", archive]
    name, content = make(sys.platform, say("web.name", lang), command)
    path = (into or platformdirs.user_desktop_path()) / name
    c.write_file(path, content)
    path.chmod(0o755)
    c.tell(say("report.written", lang, path=path))
