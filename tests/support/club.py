"""Made-up sheets for the tests of seasons."""

import random

from sheetreader.export import Export, writer
from sheetreader.league.selection import Selection
from sheetreader.reports.league import League
from tests.support.helpers import put, reading


def deal(rng, left, right, due=None):
    """A row in which the game points `left` : `right` are written, and `due` were earned."""
    points = due or max(left, right)
    loser = {1: rng.randint(33, 44), 2: rng.randint(12, 32), 3: 0}[points]
    sides = [f"{rng.randint(66, 76)}||{max(left, right)}", f"{loser}||"]
    return "|".join(sides if left else sides[::-1])


def rows(seed, points):
    """From a text such as "3:0 0:2 1:0(2)", where the last deal earned 2 and got 1."""
    rng = random.Random(seed)
    return [deal(rng, int(each[0]), int(each[2]), int(each[4]) if "(" in each else None) for each in points.split()]


def play(archive, points, names=("Dziadek", "Zosia"), said=None, **more):
    """Store a sheet that is like no other, and return its number."""
    seed = len(archive.sheets()) + len(archive.sheets(removed=True))
    outcome = put(archive, reading(rows(seed, points), names=names, **more), said, apart=True)
    assert outcome.result == "added"
    return outcome.id


def table(archive, **selection):
    return League(archive, Selection(**selection), "pl").table


def results(archive, **selection):
    """Games won, games lost and game points, by player."""
    return {each.player: (each.won, each.lost, each.pkt) for each in table(archive, **selection).players}


def exported(archive, ending, lang="pl", **selection):
    return writer(ending)(Export(archive, Selection(**selection), lang))
