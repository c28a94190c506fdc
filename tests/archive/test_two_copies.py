"""Two copies of an archive go through any edits, undos, links, backups, restores, syncs and joins. After each step
nothing that was acknowledged is lost, the standings equal a recount, and `verify` tells the truth."""

import shutil
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from sheetreader.archive import importing, joining, merge_and_undo
from sheetreader.archive.archive import Archive
from sheetreader.archive.records import Key
from sheetreader.errors import ArchiveError, InputError
from sheetreader.league import roster, seasons
from sheetreader.league.standings import standings
from sheetreader.storage import backup
from sheetreader.storage.folder import JOURNAL
from sheetreader.storage.store import Store
from tests.support.archives import back_up, copy_of, faults, in_database, photograph
from tests.support.club import rows
from tests.support.evenings import address, shot, texts

POINTS = ("1:0 0:1 2:0 0:1", "0:2 1:0 1:0 0:1", "2:0 0:1 0:2 1:0", "1:0 1:0 0:1 0:2")  # each an unfinished game
PAPERS = [[row.split("|") for row in rows(seed, points)] for seed, points in enumerate(POINTS)]
WATCHED = {"date": ("2026-01-01", "2026-01-02", "2026-01-03"), "2.trump": ("hearts", "clubs", "spades")}
sides, picks, papers = st.integers(0, 1), st.integers(0, 20), st.integers(0, len(PAPERS) - 1)


def paper_of(stored):
    return next(number for number, paper in enumerate(PAPERS) if texts(stored)[:3] == paper[:3])


@dataclass(frozen=True)
class Correction:
    made: str
    paper: int
    address: str
    text: str
    replaces: frozenset  # the corrections at that place which its archive held at the time


@dataclass(frozen=True)
class Acknowledged:
    """What one archive was told, as plain sets."""

    papers: frozenset = frozenset()
    corrections: frozenset = frozenset()
    undone: frozenset = frozenset()  # moments at which undone entries were made

    def __or__(self, other):
        return Acknowledged(
            self.papers | other.papers, self.corrections | other.corrections, self.undone | other.undone
        )

    def at(self, paper, place):
        return [each for each in self.corrections if (each.paper, each.address) == (paper, place)]


@dataclass
class Side:
    archive: Archive
    told: Acknowledged = Acknowledged()
    before_restores: list = field(default_factory=list)


class TwoCopies(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.unsynced = mock.patch("os.fsync")
        self.unsynced.start()
        self.sides = [Side(Archive(Path(self.scratch.name, "one")))]
        self.backups = []
        self.worked_on = []

    @initialize()
    def share_a_past(self):
        for paper in (0, 1):
            self.take_a_photo(0, paper, whole=False)
        self.sides.append(Side(copy_of(self.sides[0].archive), self.sides[0].told))

    def teardown(self):
        self.unsynced.stop()
        self.scratch.cleanup()

    def side(self, number):
        self.worked_on = [self.sides[number]]
        return self.sides[number]

    def pick(self, side, number, removed_too=False):
        sheets = [*side.archive.sheets(), *(side.archive.sheets(removed=True) if removed_too else ())]
        return side.archive.get(sheets[number % len(sheets)].id, removed_too=True) if sheets else None

    @rule(at=sides, paper=papers, whole=st.booleans())
    def take_a_photo(self, at, paper, whole):
        side = self.side(at)
        photograph(side.archive, shot(PAPERS[paper][: 3 + whole], at=int(whole)), {"season": "Zima"})
        side.told |= Acknowledged(papers=frozenset([paper]))

    @rule(at=sides, paper=papers)
    def type_a_sheet(self, at, paper):
        side = self.side(at)
        cells = {address(n, place): text for n, row in enumerate(PAPERS[paper], 1) for place, text in enumerate(row)}
        side.archive.correct([importing.type_in(side.archive, {"name.1": "Dziadek", "name.2": "Zosia"})], cells)
        side.told |= Acknowledged(papers=frozenset([paper]))

    @rule(at=sides, number=picks, place=st.sampled_from(sorted(WATCHED)), choice=st.integers(0, 2))
    def correct(self, at, number, place, choice):
        if stored := self.pick(side := self.side(at), number):
            side.archive.correct([stored.id], {place: WATCHED[place][choice]})
            entry = side.archive.get(stored.id).entries[place]
            if entry != stored.entries.get(place):
                seen = frozenset(each.made for each in side.told.at(paper_of(stored), place))
                made = Correction(entry.made, paper_of(stored), place, WATCHED[place][choice], seen)
                side.told |= Acknowledged(corrections=frozenset([made]))

    @rule(at=sides, number=picks, other=picks, cut=st.booleans())
    def link(self, at, number, other, cut):
        if stored := self.pick(side := self.side(at), number):
            earlier = self.pick(side, other).id
            with suppress(InputError):
                side.archive.correct([stored.id], {"continues": "" if cut and other % 2 else str(earlier)})

    @rule(at=sides, number=picks, said=st.sampled_from([{"rule.game_to": "11"}, {"name.1": "Ola"}, {"season": "Lato"}]))
    def say_something_else(self, at, number, said):
        if stored := self.pick(side := self.side(at), number):
            side.archive.correct([stored.id], said)

    @rule(at=sides, name=st.sampled_from(["Zofia", "Zośka"]), season=st.sampled_from(["Zima 25", "Zima 26"]))
    def rename(self, at, name, season):
        with suppress(InputError, ArchiveError):
            self.side(at).archive.change(roster.rename, "Zosia", name)
            self.side(at).archive.change(seasons.rename, "Zima", season)

    @rule(at=sides, number=picks)
    def remove_or_restore(self, at, number):
        if stored := self.pick(side := self.side(at), number, removed_too=True):
            side.archive.change(merge_and_undo.set_removed, [stored.id], not stored.removed)

    @rule(at=sides)
    def settle_truthfully(self, at):
        archive = self.side(at).archive
        for asked in [each for each in archive.sheets() if each.duplicate_of][:1]:
            same = paper_of(archive.get(asked.id)) == paper_of(archive.get(asked.duplicate_of))
            archive.change(merge_and_undo.settle, asked.id, same)

    @rule(at=sides, number=picks)
    def undo(self, at, number):
        """But not the typing in of a sheet, which would leave it empty."""
        stored = self.pick(side := self.side(at), number, removed_too=True)
        if stored and all(entry.key != "1.pkt.1" for entry in stored.history.last_act):
            with suppress(ArchiveError):
                side.archive.change(merge_and_undo.undo, stored.id)
                side.told |= Acknowledged(undone=frozenset(entry.made for entry in stored.history.last_act))

    @rule(at=sides)
    def make_a_backup(self, at):
        path = Path(self.scratch.name, f"{len(self.backups)}.zip")
        self.backups.append((back_up(self.sides[at].archive, path), self.sides[at].told))

    @rule(at=sides, number=picks, joins=st.booleans())
    def use_a_backup(self, at, number, joins):
        if not self.backups:
            return
        side, (path, told) = self.side(at), self.backups[number % len(self.backups)]
        if joins:
            joining.join(side.archive, path)
            side.told |= told
        else:
            assert backup.restore(side.archive.folder, path) == []
            side.archive.refresh()
            side.before_restores.append(side.told)
            side.told = told

    @rule(at=sides)
    def undo_a_restore(self, at):
        if (side := self.side(at)).before_restores:
            backup.go_back(side.archive.folder)
            side.archive.refresh()
            side.told = side.before_restores.pop()

    @rule(at=sides)
    def join(self, at):
        side, other = self.side(at), self.sides[1 - at]
        joining.join(side.archive, other.archive.folder)
        side.told |= other.told
        rows_then = side.archive.read(Store.rows)
        joining.join(side.archive, other.archive.folder)
        assert side.archive.read(Store.rows) == rows_then, "joining twice changed something"

    @rule(at=sides)
    def sync_the_journal(self, at):
        """With the photos of its sheets."""
        side, other = self.side(at), self.sides[1 - at]
        for file in filter(None, (photo.file for photo in other.archive.read(Store.photos))):
            side.archive.originals.keep(other.archive.originals.path(file), file)
        shutil.copy(other.archive.folder / JOURNAL, side.archive.folder / JOURNAL)
        assert {kind for kind, _ in faults(side.archive, repair=True)} <= {"conflicted_copy", "questions"}
        side.told |= other.told

    @rule(at=sides)
    def damage_a_row(self, at):
        archive = self.side(at).archive
        in_database(archive, "UPDATE entries SET value = 'Wiosna' WHERE key = 'season'")
        assert faults(archive) == [("database_differs", False)]
        assert faults(archive, repair=True) == [("database_differs", True)]

    @invariant()
    def all_is_well(self):
        for side in self.worked_on:
            listed = [*side.archive.sheets(), *side.archive.sheets(removed=True)]
            every = [side.archive.get(each.id, removed_too=True) for each in listed]
            nothing_is_lost(side.told, every)
            standings_equal_a_recount(side.archive, [stored for stored in every if not stored.removed])
            assert faults(side.archive) == []
        self.worked_on = []


def nothing_is_lost(told, every):
    by_paper = defaultdict(list)
    for stored in every:
        by_paper[paper_of(stored)].append(stored)
    assert by_paper.keys() == told.papers
    held = {entry.made for stored in every for entry in stored.history.entries}
    assert {each.made for each in told.corrections} & held == {each.made for each in told.corrections} - told.undone
    for paper, (stored, *copies) in by_paper.items():
        if copies or any(entry.key == Key.SAME_AS and entry.deed != "join" for entry in stored.history.entries):
            continue  # the corrections lie on several sheets, or a person has put those together
        for place in WATCHED:
            said = told.at(paper, place)
            shown = {stored.said[place], *stored.rivals.get(place, ())} if place in stored.said else set()
            assert shown <= {each.text for each in said if each.made not in told.undone}
            if not any(each.made in told.undone for each in said):
                replaced = set().union(*(each.replaces for each in said))
                assert {each.text for each in said if each.made not in replaced} <= shown, (
                    "a word was overruled unasked"
                )


def standings_equal_a_recount(archive, sheets):
    counted = {stored.id: stored for stored in sheets if not stored.duplicate_of}
    assert sorted(map(paper_of, counted.values())) == sorted(set(map(paper_of, sheets))), "a sheet counts twice, or not"
    links = {each.id: each.continues for each in archive.sheets() if each.continues and each.id in counted}
    assert len(set(links.values())) == len(links), "a game goes on twice"
    recount = defaultdict(Counter)
    for number, stored in counted.items():
        sheet, start = stored.sheet, {}
        if number in links:
            earlier = counted[links[number]].sheet
            assert (set(earlier.players), earlier.house_rules.game_to) == (
                set(sheet.players),
                sheet.house_rules.game_to,
            )
            assert earlier.games[-1].winner is None
            start = dict(zip(earlier.players, earlier.games[-1].pkt, strict=True))
        assert sheet.start == tuple(start.get(name, 0) for name in sheet.players)
        for side, name in enumerate(sheet.players):
            recount[name].update(
                pkt=sum(int(row[2 + 3 * side] or 0) for row in texts(stored)),
                deals=len(texts(stored)),
                games_won=sum(game.winner == side for game in sheet.games),
            )
    table = {each.player: each.figures for each in standings(archive.sheets()).players}
    assert {name: {key: table[name][key] for key in ("pkt", "deals", "games_won")} for name in table} == recount


TestTwoCopies = TwoCopies.TestCase
TestTwoCopies.settings = settings(
    max_examples=8, stateful_step_count=25, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)
