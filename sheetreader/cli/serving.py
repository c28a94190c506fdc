"""The commands that start the web page."""

import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from sheetreader.cli import common as c
from sheetreader.errors import ArchiveError, SheetReaderError
from sheetreader.texts import Language, say

if TYPE_CHECKING:
    from sheetreader.archive.archive import Archive
    from sheetreader.system.instance import Instance, Running
    from sheetreader.web.guard import Guard

app = typer.Typer()
PORT = 8066
WHITE_ON_BLACK = "color(231) on color(16)"  # the two that a terminal's theme leaves alone


def _print_code(address: str) -> None:
    """In colours of its own: segno draws the light squares, so a light terminal would invert them."""
    import io

    import segno
    from rich.console import Console

    segno.make(address).terminal(drawn := io.StringIO(), compact=True, border=2)
    lines = drawn.getvalue().splitlines()
    Console(force_terminal=True, no_color=False, color_system="256").out(*lines, sep="\n", style=WHITE_ON_BLACK)
    sys.stdout.flush()


def _open_browser(address: str, lang: Language) -> None:
    import os
    import webbrowser

    from sheetreader.system.windowless import warn

    has_desktop = sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not (has_desktop or os.environ.get("BROWSER")):  # a text browser would take over the terminal
        return
    if not webbrowser.open(address):
        warn(say("web.no_browser", lang, address=address), lang)


def _tell_addresses(running: "Running", guard: "Guard", lang: Language) -> str:
    """Returns the one for this computer."""
    here = f"http://127.0.0.1:{running.port}/{'connect' if running.lan else ''}"
    c.tell(say("web.on_this_computer", lang, address=here))
    if addresses := guard.phone_urls(running.port):
        c.tell(say("web.on_the_phone", lang, address=addresses[0]))
        _print_code(addresses[0])
    elif running.lan:
        c.tell(say("web.no_network", lang))
    return here


def _instance(folder: Path) -> "Instance":
    from sheetreader.storage.folder import plain_errors
    from sheetreader.system.instance import Instance

    with plain_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        return Instance(folder)


def _open_or_mend(folder: Path, lang: Language) -> "Archive":
    """Whoever starts the page by a double-click cannot be sent to `verify --repair`. Mending destroys nothing."""
    from sheetreader.archive import verifying
    from sheetreader.reports.safekeeping import fault_text
    from sheetreader.system.windowless import warn

    try:
        return c.open_archive(folder)
    except ArchiveError as error:
        if error.code not in ("database_missing", "archive_damaged"):
            raise
    report = "\n".join(fault_text(fault, lang) for fault in verifying.verify(folder, repair=True))
    archive = c.open_archive(folder)
    threading.Thread(target=warn, args=[report, lang], daemon=True).start()
    return archive


def _stop(instance: "Instance", running: "Running") -> None:
    import http.client
    import time

    from sheetreader.system.instance import PATIENCE

    connection = http.client.HTTPConnection("127.0.0.1", running.port, timeout=PATIENCE)
    with suppress(OSError, http.client.HTTPException), closing(connection):  # it may be ending already
        connection.request("POST", "/quit")
        connection.getresponse().read()
    deadline = time.monotonic() + PATIENCE
    while instance.claim():
        if time.monotonic() > deadline:
            raise SheetReaderError("not_answering")


def _run(instance: "Instance", guard: "Guard", port: int, browser: bool, lang: Language) -> NoReturn:
    from sheetreader.system import interrupts
    from sheetreader.system.instance import Running
    from sheetreader.web import server

    with server.listen(port, guard.lan) as listener:
        running = Running(listener.getsockname()[1], guard.lan)
        instance.announce(running)  # before the slow imports: a second start need not wait for them

        from sheetreader.web.app import create_app
        from sheetreader.web.program_routes import QUITTING

        page = create_app(_open_or_mend(guard.folder, lang), guard, lang)
        here = _tell_addresses(running, guard, lang)
        if port not in (0, running.port):
            c.tell(say("web.another_port", lang, wanted=port, port=running.port))
        c.tell(say("web.how_to_stop", lang))
        if browser:
            threading.Thread(target=_open_browser, args=[here, lang], daemon=True).start()
        server.serve(page, listener, page.extensions[QUITTING], instance.withdraw)
        interrupts.leave(0)  # photos that wait are in the archive, and are read at the next start


@app.command()
def serve(
    lang: c.Lang,
    port: Annotated[int, typer.Option(min=0, max=65535, help="If it is taken, the next; 0 takes any free one.")] = PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on your home network in, by a QR code.")] = False,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", help="Make a new QR code; the old one stops working.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page in this computer's browser.")] = True,
    folder: c.Folder = None,
) -> None:
    """Start the web page, or find the one that is running."""
    from sheetreader.web.guard import Guard
    from sheetreader.web.network import home_addresses

    guard = Guard(c.archive_folder(folder), lan, home_addresses)
    with closing(_instance(guard.folder)) as instance:
        running = instance.claim()
        if running and lan and not running.lan:  # one that phones cannot reach makes way
            _stop(instance, running)
            running = None
        if new_secret:
            guard.secret(renew=True)
        if running is None:
            _run(instance, guard, port, browser, lang)
        here = _tell_addresses(running, Guard(guard.folder, running.lan, home_addresses), lang)
    c.tell(say("web.running_already", lang))
    if browser:
        _open_browser(here, lang)


@app.command()
def stop(lang: c.Lang, folder: c.Folder = None) -> None:
    """Stop the web page that is running."""
    instance = _instance(c.archive_folder(folder)) if c.archive_folder(folder).is_dir() else None
    if instance and (running := instance.claim()):
        _stop(instance, running)
        c.tell(say("web.stopped", lang))
    else:
        c.tell(say("web.not_running", lang))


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
