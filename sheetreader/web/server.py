"""Listens on a port, and serves the page until it is told to quit."""

import logging
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sheetreader.errors import SheetReaderError

if TYPE_CHECKING:
    from flask import Flask

PORTS_TRIED = 10  # in a row, so that a taken port leads to the same address each day
LAST_PORT = 65535
THREADS = 8
GOODBYE_SECONDS = 1.0  # for the last page and its styles to reach the browser


def _bound(port: int, lan: bool) -> socket.socket:
    if lan and sys.platform == "win32":  # Windows would share the port with a program that has it for 127.0.0.1
        socket.create_server(("127.0.0.1", port)).close()
    return socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))


def listen(port: int, lan: bool) -> socket.socket:
    """On `port`, or the next that is free, or any."""
    for candidate in range(port, min(port + PORTS_TRIED, LAST_PORT + 1)):
        with suppress(OSError):
            return _bound(candidate, lan)
    try:
        return _bound(0, lan)
    except OSError as error:
        raise SheetReaderError("port_taken", {"port": port, "cause": error.strerror}) from error


def _waitress(app: "Flask", listener: socket.socket) -> Any:
    """Waitress, changed so that the page, in the user's language, refuses a body that is too large."""
    import waitress
    from waitress.channel import HTTPChannel
    from waitress.task import ErrorTask, WSGITask
    from waitress.utilities import RequestEntityTooLarge

    too_large = app.config["MAX_CONTENT_LENGTH"] + 1

    class Channel(HTTPChannel):  # type: ignore[misc]
        @staticmethod
        def error_task_class(channel: Any, request: Any) -> Any:
            if not isinstance(request.error, RequestEntityTooLarge):
                return ErrorTask(channel, request)
            request.headers |= {"CONTENT_LENGTH": str(too_large), "CONNECTION": "close"}  # the rest is never read
            return WSGITask(channel, request)

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(app, sockets=[listener], threads=THREADS, max_request_body_size=too_large)
    server.channel_class = Channel
    return server


def serve(app: "Flask", listener: socket.socket, quitting: threading.Event, on_quit: Callable[[], None]) -> None:
    """Returns after Ctrl+C, or when `quitting` is set."""
    loop = threading.Thread(target=_waitress(app, listener).run, daemon=True)
    loop.start()
    with suppress(KeyboardInterrupt):
        while not quitting.wait(0.25):  # on Windows, Ctrl+C does not end a wait without a limit
            if not loop.is_alive():
                raise SheetReaderError("server_stopped")
        on_quit()
        time.sleep(GOODBYE_SECONDS)
