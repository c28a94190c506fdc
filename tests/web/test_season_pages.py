"""The season's routes and commands."""

import html
import json
import re
from urllib.parse import unquote

import pytest
from typer.testing import CliRunner

from sheetreader.archive import spellings
from sheetreader.archive.archive import Archive
from sheetreader.cli import app
from sheetreader.league import seasons
from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard
from tests.support.club import play, results

WON = "3:0 0:1 2:0 2:0"
ODD = '<i>"Ola" & /?#'


@pytest.fixture
def archive(tmp_path):
    archive = Archive(tmp_path / "archive")
    play(archive, WON, said={"season": "2025/26", "date": "2026-01-10"})
    play(archive, WON, ("Tata", ODD), {"season": "2025/26", "date": "2026-02-10"})
    play(archive, WON, ("Babcia", "Kuba"), {"season": "Wiosna"})
    play(archive, "2:0 0:1", ("Staś", "Tomek"), taken="2026-05-01")
    archive.change(seasons.choose, "2025/26")
    return archive


@pytest.fixture
def client(archive):
    return create_app(archive, Guard(archive.folder, False), "pl").test_client()


@pytest.fixture
def command(archive):
    def run(*arguments):
        options = ["--archive", str(archive.folder), "--lang", "en"]
        return CliRunner().invoke(app, [*arguments, *options], catch_exceptions=False)

    return run


def shown_sheets(response):
    return [int(number) for number in re.findall(r'href="/sheets/([0-9]+)"', response.text)]


def link(response, beginning):
    return html.unescape(re.search(f'(?:href|action)="({re.escape(beginning)}[^"]*)"', response.text)[1])


def test_lists_open_on_the_current_season(client):
    assert shown_sheets(client.get("/sheets")) == [2, 1]
    assert shown_sheets(client.get("/sheets?season=+")) == [4]
    assert shown_sheets(client.get("/sheets?season=")) == [4, 3, 2, 1]
    assert shown_sheets(client.get("/sheets?season=&player=tata")) == [2]
    assert 'value="Wiosna" selected' in client.get("/standings?season=wiosna").text
    assert "Babcia" not in client.get("/standings").text
    missing = client.get("/standings?season=Lato")
    assert missing.status_code == 404 and "2025/26, Wiosna" in missing.text


def test_a_download_follows_the_filter_and_is_named_after_the_season(client):
    page = client.get("/standings?from=2026-02-01&counting=rules")
    download = client.get(link(page, "/export.csv"))
    assert "2025-26 od 2026-02-01 według zasad.csv" in unquote(download.headers["Content-Disposition"])
    assert "Tata" in download.text and "Dziadek" not in download.text
    assert client.get(link(page, "/export.pdf")).mimetype == "application/pdf"
    assert all(name in client.get("/export.csv").text for name in ("Dziadek", "Babcia", "Staś"))


def test_a_name_stays_text_in_pages_and_links(client):
    table = client.get("/standings?from=2026-02-01")
    addresses = re.findall(r'href="(/player\?[^"]*)"', table.text)
    pages = [table, client.get(html.unescape(addresses[1])), client.get("/players"), client.get("/sheets?move=1")]
    assert all(ODD in html.unescape(page.text) and "<i>" not in page.text for page in pages)
    assert "Miejsce 2 z 2" in pages[1].text


def test_many_sheets_move_at_once_and_the_filter_stays(client, archive):
    action = link(client.get("/sheets?season=&until=2026-12-31&move=1"), "/sheets/move")
    assert client.post(action, data={"action": "move", "to": "Wiosna"}).status_code == 400
    answer = client.post(action, data={"action": "move", "to": "Wiosna", "everything": "1"})
    assert "until=2026-12-31" in answer.location and "season=&" in answer.location
    assert [sheet.id for sheet in archive.sheets("Wiosna")] == [3, 1, 2]
    client.post("/sheets/move?season=", data={"action": "photo_days"})
    client.post("/sheets/move?season=", data={"action": "date", "day": "2026-03-01", "sheet": ["2", "3"]})
    assert [sheet.date for sheet in archive.sheets()] == ["2026-01-10", "2026-03-01", "2026-03-01", "2026-05-01"]


@pytest.mark.parametrize(
    ("address", "form"),
    [
        ("/seasons/start", {"name": "Lato"}),
        ("/seasons/rename", {"name": "Wiosna", "new": "Lato"}),
        ("/seasons/close", {"name": "Wiosna"}),
        ("/players", {"old": "Tata", "new": "Papa"}),
        ("/players", {"old": "Tata", "new": "Kuba"}),
        ("/sheets/move?season=Wiosna", {"action": "move", "to": "2025/26", "everything": "1"}),
        ("/players/add", {"name": "Nowak"}),
    ],
)
def test_a_double_tap_acts_once(client, archive, address, form):
    def post():
        assert client.post(address, data=form, follow_redirects=True).status_code == 200
        with archive.transaction() as store:
            return store.statements(), store.listed()

    assert post() == post()


def test_one_slip_in_the_rename_form_merges_nobody(client, archive):
    before = results(archive)
    assert 'name="ask"' in client.get("/player?name=Zosia").text
    asked = client.post("/players", data={"old": "Zosia", "new": "dziadek", "ask": "yes"}, follow_redirects=True)
    assert "grali przeciwko sobie" in asked.text and results(archive) == before
    merged = client.post("/players", data={"old": "Zosia", "new": "Dziadek"}, follow_redirects=True)
    assert "Zosia" not in results(archive)
    client.post(link(merged, "/players/undo"))
    assert results(archive) == before


@pytest.mark.parametrize(
    ("address", "code"),
    [("/standings?from=kiedyś", 400), ("/sheets?from=2026-02-01&until=2026-01-01", 400), ("/player?name=Nikt", 404)],
)
def test_a_senseless_address_gets_an_explanation(client, address, code):
    assert client.get(address).status_code == code


def test_commands_cover_all_sheets_unless_they_are_told_otherwise(command):
    def players(*options):
        return {json.loads(line)["player"] for line in command("standings", "--json", *options).stdout.splitlines()}

    assert len(players()) == 8 and len(command("list", "--json").stdout.splitlines()) == 4
    assert players("--season", "") == {"Staś", "Tomek"}
    assert players("--from", "1.1.2026", "--until", "31.1.2026") == {"Dziadek", "Zosia"}
    for name in ("list", "standings"):
        missing = command(name, "--season", "Lato", "--json")
        assert (missing.exit_code, missing.stdout) == (0, "") and "2025/26, Wiosna" in missing.stderr
    assert re.search(r"1 +Babcia +1 +1 +0 +100% +7", command("standings").stdout)


def test_a_secretary_at_the_command_line(command, archive):
    command("season", "start", "Lato")
    command("season", "close", "wiosna")
    assert re.findall("current|open|closed", command("seasons").stdout) == ["current", "open", "closed"]
    command("player", "add", "Nowak")
    assert "Nowak" in archive.read(spellings.known) and "Nowak" in command("players").stdout

    before = results(archive)
    assert "played each other" in command("rename", "Staś", "Tomek", "--dry-run").stderr and results(archive) == before
    assert "player undo" in command("rename", "Staś", "Tomek").stdout and results(archive) != before
    command("player", "undo")
    assert results(archive) == before

    play(archive, "0:3", ("Tomek", "Staś"))
    assert "correct 5 continues 4" in command("links", "5").stdout
    assert json.loads(command("links", "5", "--json").stdout)["suggested"] == {"id": 4, "date": None, "score": [1, 2]}
