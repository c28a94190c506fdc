"""What is unsure about the sheet's structure: what a row is, and where a game ends."""

from collections import defaultdict

from sheetreader.model.address import RowAddress
from sheetreader.model.facts import UnsureKind
from sheetreader.model.reading import Name, Row
from sheetreader.model.sheet import Finding, RowKind
from sheetreader.rules.context import Context
from sheetreader.rules.kinds import Take, sign_of
from sheetreader.rules.story import Step

SURE_KIND = 0.98  # where another kind would change the points
SURE_ENOUGH = 0.85  # where it would not
SURE_TO_ACCUSE = 0.95  # where a mistake rests on it
SURE_BREAK = 0.97


def _kind_in(take: Take, row: Row) -> RowKind:
    """What a take makes of one of its rows. To be empty is as good as to be ignored."""
    if row.number != take.rows[0].number:
        return "continued"
    return "ignore" if take.kind == "deal" and not take.played else take.kind


def _unsure_kind(context: Context, step: Step, row: Row, accused: bool, accused_above: bool) -> RowKind | None:
    """The kind to ask about, if the row may well be something else than the likeliest story says."""
    beliefs: dict[RowKind, float] = defaultdict(float)
    scoring = 0.0  # the belief that it is a deal of its own with points
    for take in context.takes.over(row):
        kind, belief = _kind_in(take, row), context.story.belief.get(take, 0.0)
        beliefs[kind] += belief
        scoring += belief if kind == "deal" and any(take.points) else 0
    kind = _kind_in(step.take, row)
    sure = beliefs.pop(kind)
    if kind == "deal":
        at_stake = 1 - sure - beliefs.get("continued", 0) if any(step.take.points) else 0
    elif kind == "continued":  # apart, the two rows would have the same points
        at_stake = 0
    else:
        sure += beliefs.pop("total", 0) + beliefs.pop("ignore", 0)  # neither scores
        at_stake = scoring
    if (accused and sure < SURE_TO_ACCUSE) or (accused_above and beliefs.get("continued", 0) > 1 - SURE_TO_ACCUSE):
        at_stake = 1
    if kind == "players" or sure < SURE_ENOUGH or at_stake > 1 - SURE_KIND:
        return max(beliefs, key=beliefs.__getitem__) if kind == "deal" else kind
    return None


def unsure_kinds(context: Context, step: Step, accused: bool, accused_above: bool) -> list[Finding]:
    """One question for each of a take's rows whose kind is unclear. New players are always asked about.

    `accused` and `accused_above` say whether a mistake was found in this take, and in the one before it.
    """
    findings = []
    for row in step.take.rows:
        if row.number not in context.settings.kinds and (
            supposed := _unsure_kind(context, step, row, accused, accused_above)
        ):
            left, right = (name.text or name.spelling for name in row.marks.names or (Name(), Name()))
            fact = UnsureKind(supposed, max(len(step.before.scores), 1), sign_of(row), (left, right))
            owner = min(step.take.rows[0].number, row.number - 1) if supposed == "continued" else row.number
            findings.append(Finding.of("unsure_kind", "doubt", owner, RowAddress(row.number, "kind"), fact, "score"))
    return findings


def new_games(context: Context) -> tuple[frozenset[int], list[Finding]]:
    """The rows at which a game begins anew, and what there is to say where that cuts one short."""
    story, rows, findings = context.story, set(), []
    for step in (step for step in story.steps if step.take.played):
        number = step.take.rows[0].number
        address = RowAddress(number, "new_game")
        if step.breaks or (step.breaks is None and step.sign > 0.5):
            rows.add(number)
        if step.breaks is not None and story.breaks.get((number, not step.breaks), 0) > 1 - SURE_BREAK:
            findings.append(Finding.of("unsure_new_game", "doubt", number, address, decides="score"))
        elif step.breaks and number not in context.settings.new_games:
            findings.append(Finding.of("abandoned", "note", number, address))
    return frozenset(rows), findings
