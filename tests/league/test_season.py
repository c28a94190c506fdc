"""Seasons, days, players and links between sheets, on made-up readings."""

from dataclasses import replace

import pytest

from sheetreader.archive import folder_names, merge_and_undo, register, rereading, spellings
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league import days, links, roster, seasons
from sheetreader.model import names
from sheetreader.model.reading import Day, Name
from sheetreader.reports.chart import chart
from tests.support.club import play, results, rows, table
from tests.support.helpers import put, reading

WON = "3:0 0:1 2:0 2:0"  # 7 : 1


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


def listed(archive):
    return [(season.name, season.state, season.sheets) for season in archive.read(seasons.every)]


def refusal(action, *arguments):
    with pytest.raises((InputError, ArchiveError)) as caught:
        action(*arguments)
    return caught.value


def test_the_current_season_is_stored_and_not_guessed(archive):
    play(archive, WON, said={"season": "Stare"})
    assert not archive.read(seasons.for_uploads)["season"]
    archive.change(seasons.start, "Zima")
    play(archive, WON, said={"season": "Stare"})
    assert Archive(archive.folder).read(seasons.for_uploads) == {"season": "Zima"}
    assert listed(archive) == [("Zima", "current", 0), ("Stare", "open", 2)]


def test_letter_case_makes_no_second_season(archive):
    play(archive, WON, said={"season": "Liga 2026"})
    play(archive, WON, said={"season": "LIGA 2026"})
    assert archive.change(seasons.start, " liga  2026") == "Liga 2026" == archive.get(2).season
    assert listed(archive) == [("Liga 2026", "current", 2)]
    archive.change(seasons.rename, "liga 2026", "LIGA 2026")
    assert listed(archive) == [("LIGA 2026", "current", 2)]


def test_a_renamed_season_keeps_its_sheets_and_its_folder(archive):
    archive.change(seasons.start, "Zima")
    for _ in range(2):
        play(archive, WON, said={"season": "Zima"})
    archive.change(merge_and_undo.set_removed, [2], True)
    for _ in range(2):  # a double tap
        archive.change(seasons.rename, "Zima", "Zima 2026")
    archive.change(merge_and_undo.set_removed, [2], False)
    assert listed(archive) == [("Zima 2026", "current", 2)]
    with archive.transaction() as store:
        assert folder_names.said_by(["Zdjęcia", "zima"], register.Register.of(store)) == {"season": "Zima 2026"}
    archive.change(seasons.start, "Zima")
    assert listed(archive) == [("Zima", "current", 0), ("Zima 2026", "open", 2)]
    assert refusal(archive.change, seasons.rename, "Zima", "zima 2026").code == "season_taken"


def test_a_closed_season_takes_no_photos_until_it_is_opened(archive):
    archive.change(seasons.start, "Zima")
    play(archive, WON)
    archive.change(seasons.close, "zima")
    assert archive.read(seasons.current) is None and archive.read(seasons.offered) == []
    assert refusal(archive.change, seasons.choose, "Zima").code == "season_closed"
    assert refusal(archive.change, seasons.move, [1], "Zima").code == "season_closed"
    archive.change(seasons.reopen, "Zima")
    archive.change(seasons.move, [1], "zima")
    assert refusal(archive.change, seasons.drop, "Zima").code == "season_not_empty"
    assert "Zima" in refusal(archive.change, seasons.choose, "Lato").message("pl")
    archive.change(seasons.move, [1], "")
    archive.change(seasons.drop, "Zima")
    assert listed(archive) == []


@pytest.mark.parametrize(
    ("folder", "day"),
    [
        ("2026-03-07", "2026-03-07"),
        ("14.03.2026", "2026-03-14"),
        ("2026-04-04 wieczór", "2026-04-04"),
        ("sobota 7.3.26", "2026-03-07"),
        ("2026_03_07", "2026-03-07"),
        ("20260307", "2026-03-07"),
        ("runda 2 14 marca 2026", "2026-03-14"),
        ("14 III 2026 r.", "2026-03-14"),
        ("Liga 2026", None),
        ("2025-26", None),
        ("2025-2026", None),
        ("2026-03", None),
        ("3 liga 2026", None),
        ("1 Listwa 2026", None),
        ("24.12", None),
        ("wczoraj", None),
        ("31.02.2026", None),
        ("1.01.2026 - 31.03.2026", None),
    ],
)
def test_a_folder_named_as_a_day_gives_the_day_and_the_one_above_the_season(folder, day):
    said = folder_names.said_by(["home", "Liga", folder], register.Register())
    assert said == ({"date": day, "season": "Liga"} if day else {"season": folder})


def test_what_is_said_of_a_day_outranks_the_sheet_and_a_guess_is_only_offered(archive):
    sure, unsure = Day("2026-03-14"), Day(None, ("2026-03-17", "2026-03-11"))
    play(archive, WON, day=sure)
    play(archive, WON, said={"date": "2026-03-15"}, day=sure)
    play(archive, WON, day=unsure, taken="2026-03-20")
    assert [archive.get(sheet).date for sheet in (1, 2, 3)] == ["2026-03-14", "2026-03-15", None]
    assert [offer.day for offer in days.offers(archive.get(3))] == ["2026-03-17", "2026-03-11", "2026-03-20"]
    archive.correct([1], {"date": ""})
    assert [each.date for each in days.latest_first(archive.sheets())] == [None, None, "2026-03-15"]
    assert archive.change(days.take_photo_days, archive.sheets()) == 1
    assert [each.day for each in days.evenings(archive.sheets())] == [None, "2026-03-15", "2026-03-20"]


def test_a_choice_of_days_includes_its_ends_and_tells_what_it_leaves_out(archive):
    for day in ("2026-01-01", "2026-02-01", "2026-03-01", ""):
        play(archive, WON, said={"date": day})
    assert results(archive, since="2026-02-01", until="2026-03-01")["Dziadek"] == (2, 0, 14)
    assert (table(archive, until="2026-01-01").undated, table(archive).undated) == (1, 0)


@pytest.mark.parametrize("spelling", ["Zo\u200bsia", "\ufeffzosia\u00a0", "Zo\u00adsia", "\u202eZosia\ufe0f", "Zosia."])
def test_invisible_characters_make_no_second_person(spelling):
    assert names.key(spelling) == names.key("Zosia")


def test_the_roster_is_what_reading_expects_in_the_polish_alphabet(archive):
    play(archive, WON, ("Marek K", "Marek W"))
    archive.change(roster.enrol, ["Łucja", "marek k", "Lucyna", "Żaneta", "Zosia"])
    archive.change(roster.retire, ["Marek W", "Zosia"])
    assert archive.read(spellings.known) == ["Lucyna", "Łucja", "Marek K", "Żaneta"]
    assert set(results(archive)) == {"Marek K", "Marek W"}


def test_a_merge_is_shown_first_warns_of_opponents_and_can_be_undone(archive):
    play(archive, WON, ("Zosia", "Asia"))
    play(archive, WON, ("Asia", "Dziadek"))
    before, change = results(archive), archive.read(roster.preview, "asia", "ZOSIA")
    assert (change.together, change.after) == ((1,), roster.Career("Zosia", sheets=2, won=2, pkt=15))
    assert results(archive) == before
    archive.change(roster.rename, "asia", "ZOSIA")
    assert set(results(archive)) == {"Zosia", "Dziadek"}
    assert refusal(archive.change, roster.enrol, ["Asia"]).code == "name_merged"
    archive.change(roster.rename, "Dziadek", "Józef")
    with archive.transaction() as store:
        merge = register.Register.of(store).renamings[0]
    assert (
        merge.merged
        and archive.change(roster.undo, merge.act) == merge
        and archive.change(roster.undo, merge.act) is None
    )
    assert archive.change(roster.undo).new == "Józef"
    assert results(archive) == before


def test_capitals_change_only_when_they_are_what_is_corrected(archive):
    play(archive, WON, ("dziadek", "Zosia"))
    play(archive, WON, ("Tata", None))
    archive.correct([1], {"name.1": "Dziadek"})
    archive.correct([2], {"name.2": "zosia"})
    assert set(results(archive)) == {"Dziadek", "Zosia", "Tata"}


def unsure(archive, left, right):
    made = reading(rows(len(archive.sheets()), WON))
    return put(archive, replace(made, names=(Name(spelling=left), Name(spelling=right))), apart=True).id


def test_a_spelling_on_no_list_is_confirmed_once(archive):
    for pair in (("Kowalski", "Nowak"), ("Nowak", "Kowalski"), ("Kowalska", "Nowak")):
        unsure(archive, *pair)
    archive.correct([1], {"name.1": "Kowalski"})
    archive.change(roster.enrol, ["Nowak"])
    assert [sheet.players for sheet in archive.sheets()] == [
        ["Kowalski", "Nowak"],
        ["Nowak", "Kowalski"],
        [None, "Nowak"],
    ]


def test_a_listed_name_that_the_reader_doubted_is_never_taken_silently(archive):
    archive.change(roster.enrol, ["Nowak"])
    for _ in range(3):
        unsure(archive, "Asia", "Nowak")
    archive.correct([1], {"name.1": "Asia", "name.2": "Nowak"})
    archive.change(roster.confirm, [(2, "name.1"), (1, "name.1")], "Zosia")
    assert [sheet.players for sheet in archive.sheets()] == [["Asia", "Nowak"], ["Zosia", None], [None, None]]


def test_a_link_is_suggested_and_shown_on_both_sheets(archive):
    play(archive, "2:0 0:2 2:0")
    play(archive, "1:0", ("Tata", "Zosia"))
    play(archive, "0:3 1:0", ("Zosia", "Dziadek"))
    found = archive.read(links.of, archive.get(3))
    assert found.offers == [found.suggested] and (found.suggested.sheet.id, found.suggested.score) == (1, (2, 4))
    assert archive.read(links.of, archive.get(1)).suggested is None
    archive.correct([3], {"continues": "1"})
    first, last = (archive.read(links.of, archive.get(sheet)) for sheet in (1, 3))
    assert (first.later.sheet.id, first.later.score, last.earlier.score, last.suggested) == (3, (4, 2), (2, 4), None)
    assert results(archive)["Dziadek"] == (1, 0, 7)


def test_a_game_that_the_pair_has_left_behind_is_offered_but_not_suggested(archive):
    for points in ("2:0", WON, "1:0 0:1"):
        play(archive, points)
    found = archive.read(links.of, archive.get(3))
    assert found.suggested is None and [offer.sheet.id for offer in found.offers] == [1]


def test_a_link_that_cannot_be_is_refused_and_changes_no_score(archive):
    play(archive, "2:0 0:1")
    play(archive, "1:0 3:0", said={"continues": "1"})
    play(archive, "0:2", ("Dziadek", "Tata"))
    play(archive, WON)
    play(archive, "0:1 0:1 1:0")
    before = results(archive)
    codes = [refusal(archive.correct, [5], {"continues": str(sheet)}).code for sheet in (1, 3, 4, 5, 6)]
    assert codes == ["link_taken", "link_strangers", "link_finished", "circular", "no_sheet"]
    assert results(archive) == before


def test_the_rules_carry_their_own_score_to_the_next_sheet(archive):
    play(archive, "0:1 3:0 1:0(2)")
    play(archive, "2:0 0:3 0:3", said={"continues": "1"})
    assert results(archive) == {"Zosia": (1, 0, 7), "Dziadek": (0, 1, 6)}
    assert results(archive, counting="rules") == {"Dziadek": (1, 0, 7), "Zosia": (0, 1, 7)}


def test_games_after_new_names_count_for_those_players(archive):
    made = reading([*rows(0, WON), "|||||", *rows(1, "0:3 2:0 0:2 0:2")])
    put(archive, made, {"5.kind": "players", "5.name.1": "Tata", "5.name.2": "Kuba"})
    archive.change(roster.rename, "Kuba", "Jakub")
    due = {"Dziadek": (1, 0, 7), "Zosia": (0, 1, 1), "Tata": (0, 1, 2), "Jakub": (1, 0, 7)}
    assert results(archive) == results(archive, counting="rules") == due


def test_places_follow_the_stated_tie_breaks(archive):
    play(archive, WON, ("Ala", "Ewa"))
    play(archive, "0:1 2:0 2:0 3:0", ("Basia", "Ewa"))
    play(archive, "2:0 2:0 2:0 3:0", ("Zenek", "Ewa"))
    play(archive, "3:0 2:0 2:0 0:3 0:2 0:2", ("Adam", "Ewa"))
    places = [(each.place, each.player) for each in table(archive).players]
    assert places == [(1, "Zenek"), (2, "Ewa"), (3, "Ala"), (3, "Basia"), (5, "Adam")]


def test_the_charts_names_stand_apart_and_inside(archive):
    for number in range(6):
        play(archive, WON, ("Ala", f"Gracz {number}"))
    curves = chart(table(archive), label_gap=0.1).curves
    assert [curve.label for curve in curves] == pytest.approx([1, 0.5, 0.4, 0.3, 0.2, 0.1, 0])
    assert [curve.points[-1] for curve in curves[:2]] == [(1, 1), (1, 0)]


def test_a_sheet_is_read_again_when_a_later_one_has_taught_its_doubted_name(archive, monkeypatch):
    again = []
    monkeypatch.setattr(rereading, "reread", lambda _archive, sheets, _jobs: again.extend(sheets) or [])
    archive.change(roster.enrol, ["Nowak"])
    before = archive.read(spellings.known)
    for pair in (("Staś", "Kowalski"), ("Nowak", "Kowalski")):
        unsure(archive, *pair)
    play(archive, WON, ("Staś", "Nowak"))
    rereading.at_new_names(archive, before)
    assert again == [1] and archive.get(1).sheet.players == (None, None)
