"""Starting and stopping the page, and who gets in."""

import http.client
import mimetypes
import os
import queue
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
import segno

from sheetreader.cli import serving
from sheetreader.system import windowless
from sheetreader.web import network, once
from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard
from sheetreader.web.program_routes import QUITTING
from sheetreader.web.shortcut import shortcut
from sheetreader.web.site import MOST_UPLOAD
from tests.support.helpers import COMMAND, ROOT, run


@pytest.fixture
def app(archive):
    return create_app(archive, Guard(archive.folder, True, network.home_addresses), "pl")


@pytest.fixture
def key(archive):
    return Guard(archive.folder, lan=True).secret()


def phone(app, key=None):
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = "192.168.0.23"
    if key:
        client.get(f"/?key={key}")
    return client


def test_a_phone_needs_the_secret_for_every_route(app, key):
    stranger = phone(app)
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]*>", "1", re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule))
        assert {stranger.open(f"{path}?key=wrong", method=method).status_code for method in rule.methods} == {403}
    assert "HttpOnly" in stranger.get(f"/?key={key}").headers["Set-Cookie"]
    assert stranger.get("/").status_code == 200


def test_a_proxy_on_this_computer_is_not_this_computer(app):
    assert app.test_client().get("/", headers={"Host": "192.168.0.5:8066"}).status_code == 403


def test_the_address_that_a_scanner_hands_to_the_browser_still_lets_in(app, key):
    shown = phone(app).get(f"/?key={key}", follow_redirects=True).request.url
    assert phone(app).get(shown).status_code == 200


def renewing_form(client):
    return re.search(r'action="(/connect[^"]*)"', client.post("/connect", follow_redirects=True).text)[1]


def test_a_new_code_asks_first_and_locks_out_only_the_other_phones(app, key):
    computer, tapping, other = app.test_client(), phone(app, key), phone(app, key)
    action = renewing_form(tapping)
    assert other.get("/").status_code == 200
    first = tapping.post(action)  # the second tap comes before this answer is followed
    second = tapping.post(action, follow_redirects=True)
    assert second.status_code == 200 and second.request.url.endswith(first.location)
    assert [client.get("/").status_code for client in (computer, tapping, other)] == [200, 200, 403]


def test_the_form_for_a_new_code_is_no_way_back_in(app, key, monkeypatch):
    tapping = phone(app, key)
    tapping.post(action := renewing_form(tapping))
    assert phone(app).post(action).status_code == 403
    tapping = phone(app, Guard(app.extensions["sheetreader"].archive.folder, lan=True).secret())
    monkeypatch.setattr(once, "REPEAT_SECONDS", 0)
    tapping.post(action := renewing_form(tapping))
    assert tapping.post(action).status_code == 403


def test_a_page_on_the_home_screen_opens_and_has_an_icon(app, key):
    paired = phone(app, key)
    manifest = paired.get(re.search(r'rel="manifest" href="([^"]*)"', paired.get("/").text)[1]).json
    assert manifest["name"] == "Kartki do 66"
    assert phone(app).get(manifest["start_url"]).status_code == 200
    assert [phone(app).get(icon["src"]).mimetype for icon in manifest["icons"]] == ["image/png"] * 2


def test_only_the_computer_can_quit(app, key):
    paired, computer = phone(app, key), app.test_client()
    assert "/quit" not in paired.get("/").text and "/quit" in computer.get("/").text
    assert paired.post("/quit").status_code == 403
    assert computer.post("/quit", headers={"Origin": "http://elsewhere.example"}).status_code == 403
    assert not app.extensions[QUITTING].is_set()
    assert "Program jest wyłączony" in computer.post("/quit").text
    assert app.extensions[QUITTING].is_set()


def test_scripts_keep_their_type_whatever_the_registry_says(app, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    types = [app.test_client().get(f"/static/{name}").mimetype for name in ("page.js", "style.css")]
    assert types == ["text/javascript", "text/css"]


@pytest.mark.parametrize(("lang", "words"), [("pl", "Zainstaluj program"), ("en", "Install the program")])
def test_the_help_is_the_guide(app, lang, words):
    client = app.test_client()
    text = client.get("/help", headers={"Accept-Language": lang}).text
    assert words in text
    assert {client.get(path).status_code for path in re.findall(r'src="([^"]*)"', text)} == {200}


ADAPTERS = {
    "lo": "127.0.0.1",
    "VirtualBox Host-Only Adapter": "192.168.56.1",
    "Bluetooth": "169.254.3.4",
    "Realtek Ethernet, unplugged": "192.168.0.10",
    "Ethernet to a printer": "192.168.1.1",
    "Intel Wi-Fi 6": "10.0.0.7",
}


def with_adapters(monkeypatch, adapters):
    listed = [SimpleNamespace(nice_name=name, index=0, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: listed)


def test_the_phone_gets_the_address_of_the_adapter_that_leads_to_the_router(monkeypatch):
    with_adapters(monkeypatch, ADAPTERS)
    monkeypatch.setattr(network, "_is_up", lambda adapter, _: "unplugged" not in adapter.nice_name)
    monkeypatch.setattr(network, "_has_router", lambda adapter: "Wi-Fi" in adapter.nice_name)
    assert network.home_addresses() == ["10.0.0.7", "192.168.1.1", "192.168.56.1"]


def test_without_a_network_the_page_says_so(app, monkeypatch):
    with_adapters(monkeypatch, {"lo": "127.0.0.1"})
    assert "nie jest w żadnej sieci" in app.test_client().get("/connect").text


def test_the_code_in_a_terminal_brings_its_own_colours(capsys):
    serving._print_code("66")
    lines = capsys.readouterr().out.splitlines()
    white_on_black, light_above, light_below = "\x1b[38;5;231;48;5;16m", "█▀", "█▄"
    assert all(line.startswith(white_on_black) for line in lines)
    drawn = [line.removeprefix(white_on_black).removesuffix("\x1b[0m") for line in lines]
    dark = [[char not in light for char in line] for line in drawn for light in (light_above, light_below)]
    squares = [list(map(bool, row)) for row in segno.make("66").matrix_iter(border=2)]
    assert dark[: len(squares)] == squares


@pytest.mark.parametrize(
    ("platform", "line"),
    [("win32", '"py" "Józef & 100%%"'), ("darwin", "py 'Józef & 100%'"), ("linux", '"py" "Józef & 100%%"')],
)
def test_shortcuts_quote_their_paths(platform, line):
    assert line in shortcut(platform, "66", ["py", "Józef & 100%"])[1].decode()


@contextmanager
def server(*options):
    command = [*COMMAND, "serve", "--no-browser", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        try:
            yield process, int(re.search(rb"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        finally:
            process.kill()


def test_a_taken_port_a_second_start_an_oversize_upload_and_stopping():
    with socket.create_server(("127.0.0.1", 0)) as taken, server("--port", taken.getsockname()[1]) as (first, port):
        assert port != taken.getsockname()[1]
        second = run("serve", "--no-browser", timeout=60)
        assert second.returncode == 0 and f"http://127.0.0.1:{port}/" in second.stdout

        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            headers = {"Content-Length": str(MOST_UPLOAD + 1), "Accept-Language": "pl"}
            connection.request("POST", "/uploads", headers=headers)
            answer = connection.getresponse()
            assert (answer.status, answer.will_close) == (413, True)
            assert "Plik jest za duży" in answer.read().decode()

        assert "has stopped" in run("stop", timeout=60).stdout
        assert first.wait(5) == 0
    assert "not running" in run("stop").stdout


def test_a_server_that_was_killed_is_not_taken_for_a_running_one():
    with server("--port", 0):
        pass
    with server("--port", 0) as (_, port), closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/connect")
        assert connection.getresponse().status == 200


def test_a_lost_database_is_mended_at_the_start_and_that_is_said(archive, monkeypatch):
    said = queue.SimpleQueue()
    monkeypatch.setattr(windowless, "warn", lambda text, _: said.put(text))
    run("new", "--players", "Dziadek", "Zosia")
    (archive.folder / "archive.sqlite").unlink()
    assert len(serving._open_or_mend(archive.folder, "en").sheets()) == 1
    assert "database" in said.get(timeout=60)


def refuses():
    print("Nie można otworzyć archiwum.", file=sys.stderr)
    sys.exit(1)


@pytest.mark.parametrize(
    ("start", "shown"),
    [(refuses, "Nie można otworzyć archiwum."), (lambda: __import__("lost_dll"), "lost_dll"), (sys.exit, None)],
)
def test_a_start_without_a_console_shows_its_failure(start, shown, monkeypatch, tmp_path):
    boxes = []
    monkeypatch.setattr(windowless, "message_box", lambda text, _: boxes.append(text))
    monkeypatch.setattr(tempfile, "tempdir", os.fspath(tmp_path))
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit), windowless.failures_shown("pl"):
        start()
    sys.stdout.close()
    assert [shown in box for box in boxes] == ([True] if shown else [])
    assert not shown or shown in (tmp_path / windowless.LOG).read_text(encoding="utf-8")


@pytest.mark.parametrize("damaged", [b" " * 24, b"\xff" * 24, b"\0" * 24, b"a" + b"\xff" * 23, b"a" + b" " * 23])
def test_a_damaged_secret_lets_nobody_in_and_is_replaced(app, damaged):
    folder = app.extensions["sheetreader"].archive.folder
    (folder / "lan-secret").write_bytes(damaged)
    assert {phone(app).get(path).status_code for path in ("/", "/?key=", "/?key=a")} == {403}
    assert phone(app, Guard(folder, lan=True).secret()).get("/").status_code == 200
