"""What there is to say of the sheet as a whole: its rules, where its games end, and what could not be checked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sheetreader.model.address import RowAddress, RuleAddress, SeenAddress
from sheetreader.model.facts import FailingRows, Habit, Rule
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import HABITS, RULE_CHOICES, Finding, Settings, Stake
from sheetreader.rules.findings.claims import ASK_POINTS_AT, OWN_WAY, Claim
from sheetreader.rules.inference.posterior import Posterior

FEWEST_REPEATS = 3  # of a note, before it is said once for all its rows
_REPEATING = ("unchecked", "false_call", "no_points", "closing_banned", "subtotal", "struck_row", "remark", "tie")
UNSEEN = ("hidden", "row_hidden", "row_missing")


def sources(posterior: Posterior, reading: Reading, settings: Settings) -> dict[str, str]:
    """Where each rule that the sheet is shown under came from."""
    inferred = [rule for rule, value in vars(posterior.shown.rules).items() if value != getattr(posterior.given, rule)]
    return (
        dict.fromkeys(RULE_CHOICES, "default")
        | dict.fromkeys(reading.box, "box")
        | dict.fromkeys(settings.rules, "user")
        | dict.fromkeys(inferred, "table")
    )


def new_games(posterior: Posterior, settings: Settings) -> tuple[frozenset[int], list[Finding]]:
    """The rows at which a game begins anew, and what there is to say where that cuts one short."""
    rows, findings = set(), []
    for step in posterior.decodings[posterior.shown].path:
        number = step.hypothesis.rows[0]
        address = RowAddress(number, "new_game")
        if step.breaks or (step.breaks is None and step.sign > 0.5):
            rows.add(number)
        if step.breaks is not None and posterior.breaks(number, not step.breaks) >= ASK_POINTS_AT:
            findings.append(Finding.of("unsure_new_game", "doubt", number, address, decides="score"))
        elif step.breaks and number not in settings.new_games:
            findings.append(Finding.of("abandoned", "note", number, address))
    return frozenset(rows), findings


def about_the_rules(
    posterior: Posterior, claims: Sequence[Claim], reading: Reading, settings: Settings, length_matters: bool
) -> Iterator[Finding]:
    """One doubt for each rule that some row asks about. A habit that the table shows is always told of.

    `length_matters` says that the deals make other games when these go to the other length.
    """
    asking = {claim.question.address: claim for claim in reversed(claims) if claim.question}
    rules = posterior.shown.rules
    for rule, value in vars(rules).items():
        address = RuleAddress(rule)
        claim = asking.get(address)
        stake = claim.question.decides if claim and claim.question else None
        if rule in HABITS:
            if stake or value != getattr(posterior.given, rule):
                yield Finding.of("habit", "doubt", None, address, Habit(rule), stake)
        elif rule == "game_to":
            other = sum(p for each, p in posterior.beliefs.items() if each.rules.game_to != value)
            if stake or (length_matters and other >= ASK_POINTS_AT):
                kind = "unsure_length" if rule in reading.box or value != posterior.given.game_to else "unsure_game_to"
                yield Finding.of(kind, "doubt", None, address, Rule(rule), "score")
        elif claim:
            row = claim.row if claim.row <= len(reading.rows) else None
            yield Finding.of("unsure_rule", "doubt", row, address, Rule(rule), stake)
    if OWN_WAY in asking:
        failing = FailingRows(tuple(c.row for c in claims if c.shown.assignment.mistakes and c.shown.assignment.deal))
        if OWN_WAY.trouble in settings.accepted:
            yield Finding.of("unknown_habit", "note", None, OWN_WAY, failing)
        else:
            yield Finding.of("unknown_habit", "doubt", None, OWN_WAY, failing, "score")


def _troubles(reading: Reading, settings: Settings) -> dict[str, Stake]:
    """What is wrong with the photo. It no longer matters that it is blurred once a person has been through its rows."""
    counted = [row for row in reading.rows if settings.kinds.get(row.number) not in ("ignore", "players")]
    inked = [ink for row in counted for ink in row.cells if ink.inked]
    over = ["blurred"] if inked and all(ink.confirmed for ink in inked) else []
    return {each: "finding" if each == "notes_unseen" else "score" for each in reading.troubles if each not in over}


def about_the_photo(reading: Reading, settings: Settings) -> Iterator[Finding]:
    for trouble, stake in _troubles(reading, settings).items():
        if trouble not in settings.accepted:
            yield Finding.of(trouble, "doubt", None, SeenAddress(trouble), decides=stake)


def gaps(reading: Reading, settings: Settings, findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """What was not seen or could not be checked."""
    found = [Finding.of(trouble, "note", decides=stake) for trouble, stake in _troubles(reading, settings).items()]
    if unseen := [finding for finding in findings if finding.kind in UNSEEN]:
        rows = tuple(sorted({finding.row for finding in unseen if finding.row}))
        found.append(Finding("hidden" if rows else "hidden_razem", "note", rows=rows))
    if unchecked := tuple(finding.row for finding in findings if finding.kind == "unchecked" and finding.row):
        found.append(Finding("unchecked", "note", rows=unchecked))
    found += [Finding(f.kind, "note", rows=f.fact.rows) for f in findings if isinstance(f.fact, FailingRows)]
    if any(finding.kind == "unsure_razem" and finding.severity == "note" for finding in findings):
        found.append(Finding.of("unsure_razem", "note"))
    return tuple(found)


def said_once(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """A note that repeats in many rows becomes one."""
    rows: dict[str, list[int]] = defaultdict(list)
    for finding in findings:
        if finding.kind in _REPEATING and finding.row and finding.row not in rows[finding.kind]:
            rows[finding.kind].append(finding.row)
    often = {kind: tuple(numbers) for kind, numbers in rows.items() if len(numbers) >= FEWEST_REPEATS}
    once = (Finding(kind, "note", rows=numbers) for kind, numbers in often.items())
    return *(finding for finding in findings if finding.kind not in often), *once
