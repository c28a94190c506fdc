"""What a change of a player's name would do, in words."""

from sheetreader.league.roster import Career, Preview
from sheetreader.texts import Language, say

MOST_NAMED = 8  # sheets


def _career(career: Career, lang: Language) -> str:
    return say("roster.career", lang, name=career.name, sheets=career.sheets, won=career.won, pkt=career.pkt)


def lines(change: Preview, lang: Language) -> list[str]:
    if change.other is None:
        return [f"{change.old} -> {change.new}"]
    after = f"{say('roster.after', lang)} {_career(change.after, lang)}"
    merging = say("roster.will_merge", lang, old=change.old, new=change.new)
    return [merging, _career(change.one, lang), _career(change.other, lang), after]


def warning(change: Preview, lang: Language) -> str:
    """For two who have played each other."""
    shown = ", ".join(map(str, change.together[:MOST_NAMED])) + ("…" if change.together[MOST_NAMED:] else "")
    return say("roster.played_each_other", lang, old=change.old, new=change.new, sheets=shown)
