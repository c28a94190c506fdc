"""Any order of import, retake, correct, settle, remove, restore and undo counts each paper once and loses nothing."""

import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from sheetreader.archive import editing, importing, merge_and_undo, verifying
from sheetreader.archive.archive import Archive
from sheetreader.errors import ArchiveError
from sheetreader.storage.folder import DATABASE
from tests.support.evenings import ROWS, address, shot, texts, with_mistake, written

PAPERS = [written(seed) for seed in (1, 2)]
SUITS = ("hearts", "diamonds", "clubs", "spades")


def photos_of(rows):
    """Each with the minute at which it was taken."""
    return [
        shot(rows[:1], at=0),
        shot(rows[:6], at=10),
        shot(with_mistake(rows, 5), at=20),
        shot(rows, at=30),
        shot(rows, at=31, cut=(3, ROWS)),
        shot(rows, at=32, cut=(0, 7)),
        shot(rows, at=33, fold=4),
        shot(rows, at=34, names=("Ola", "Tata")),  # which makes it a question
    ]


PHOTOS = {
    f"{paper}-{number}": photo for paper, rows in enumerate(PAPERS) for number, photo in enumerate(photos_of(rows))
}
picks = st.integers(0, 100)


def paper_of(stored):
    papers = {int(each.source[0]) for each in stored.history.photos}
    assert len(papers) == 1, "two papers became one sheet"
    return papers.pop()


def deal_key(deal):
    """Tells a paper's rows apart, whatever their numbers and their points."""
    return tuple(cell.text for cell in (*deal.oczka, *deal.meld))


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.unsynced = mock.patch("os.fsync")
        self.unsynced.start()
        self.archive = Archive(Path(self.scratch.name))
        self.said = []  # (entry, photo that was looked at, row, suit), the oldest first

    def teardown(self):
        before = self.state()
        if before:
            (self.archive.folder / DATABASE).unlink()
            faults = {fault.kind for fault in verifying.verify(self.archive.folder, repair=True)}
            assert (faults, self.state()) == ({"database_missing", "photo_missing"}, before)
        self.unsynced.stop()
        self.scratch.cleanup()

    def state(self):
        every = [*self.archive.sheets(), *self.archive.sheets(removed=True)]
        return [(each, self.archive.get(each.id, removed_too=True).said) for each in every]

    def pick(self, number, removed=False):
        sheets = self.archive.sheets(removed=removed)
        return self.archive.get(sheets[number % len(sheets)].id, removed_too=True)

    def has_sheets(self):
        return bool(self.archive.sheets())

    @rule(name=st.sampled_from(sorted(PHOTOS)), named=st.booleans())
    def import_photo(self, name, named):
        with self.archive.transaction(write=True) as store:
            importing.add_photo(
                store, importing.ReadPhoto(f"{name}.jpg", 1, name, PHOTOS[name]), {"season": "zima"}, named
            )

    @precondition(has_sheets)
    @rule(number=picks, row=picks, suit=st.sampled_from(SUITS))
    def correct(self, number, row, suit):
        stored = self.pick(number)
        deal = stored.sheet.deals[row % len(stored.sheet.deals)]
        self.archive.correct([stored.id], {f"{deal.row}.trump": suit})
        entry = self.archive.get(stored.id).entries[f"{deal.row}.trump"]
        self.said.append((entry, stored.history.photo_of(entry.reading).source, deal_key(deal), suit))

    @precondition(has_sheets)
    @rule(number=picks)
    def type_a_missing_row(self, number):
        """The one in the fold, or the first one beyond the photo's edge."""
        stored = self.pick(number)
        paper, deals = PAPERS[paper_of(stored)], stored.sheet.deals
        keys = [(row[0], row[3], row[1], row[4]) for row in paper]
        rows = {keys.index(deal_key(deal)): deal.row for deal in deals}
        missing = [at for at in range(len(paper)) if at not in rows and at + 1 in rows]
        if missing:
            at, row = missing[0], rows[missing[0] + 1]
        elif max(rows) + 1 < len(paper) and "bottom_unseen" in stored.reading.troubles:
            at, row = max(rows) + 1, rows[max(rows)] + 1
        else:
            return
        self.archive.change(editing.add_row, stored.id, row)
        self.archive.correct([stored.id], {address(row, place): text for place, text in enumerate(paper[at])})

    @precondition(lambda self: any(each.duplicate_of for each in self.archive.sheets()))
    @rule(number=picks, slip=st.booleans())
    def settle(self, number, slip):
        """Truthfully, perhaps after a wrong answer that is taken back."""
        waiting = [each for each in self.archive.sheets() if each.duplicate_of]
        asked = waiting[number % len(waiting)]
        same = paper_of(self.archive.get(asked.id)) == paper_of(self.archive.get(asked.duplicate_of))
        if slip:
            before = self.state()
            self.archive.change(merge_and_undo.undo, self.archive.change(merge_and_undo.settle, asked.id, not same))
            assert self.state() == before
        self.archive.change(merge_and_undo.settle, asked.id, same)

    @precondition(has_sheets)
    @rule(number=picks)
    def remove(self, number):
        self.archive.change(merge_and_undo.set_removed, [self.pick(number).id], True)

    @precondition(lambda self: self.archive.sheets(removed=True))
    @rule(number=picks)
    def restore(self, number):
        self.archive.change(merge_and_undo.set_removed, [self.pick(number, removed=True).id], False)

    @precondition(has_sheets)
    @rule(number=picks, removed=st.booleans())
    def undo(self, number, removed):
        stored = self.pick(number, removed and bool(self.archive.sheets(removed=True)))
        try:
            self.archive.change(merge_and_undo.undo, stored.id)
        except ArchiveError as error:
            assert error.code == "no_correction"  # noqa: PT017
        self.said = [each for each in self.said if each[0] not in stored.history.last_act]

    @invariant()
    def each_paper_counts_once_and_nothing_is_lost(self):
        sheets = [self.archive.get(each.id) for each in self.archive.sheets()]
        assert [each.duplicate_of for each in sheets] == [each.duplicate_of for each in self.archive.sheets()]
        deals = Counter((paper_of(s), deal_key(deal)) for s in sheets if not s.duplicate_of for deal in s.sheet.deals)
        assert set(deals.values()) <= {1}, "a deal counts twice"
        assert {paper_of(each) for each in sheets if not each.duplicate_of} == set(map(paper_of, sheets))
        for stored in sheets:
            sources = {each.source for each in stored.history.photos}
            suits = {
                key: suit for _, source, key, suit in sorted(self.said, key=lambda e: e[0].id) if source in sources
            }
            assert {deal_key(deal): deal.trump for deal in stored.sheet.deals if deal.trump} == suits
            if sources & {f"{paper_of(stored)}-{number}" for number in (3, 7)}:
                assert texts(stored) == PAPERS[paper_of(stored)]


TestHistory = History.TestCase
TestHistory.settings = settings(
    max_examples=8, stateful_step_count=22, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)
