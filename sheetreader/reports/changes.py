"""In words: what a new photo changed, and what an undo would take back."""

from collections.abc import Sequence

from sheetreader.archive.records import Notice, StoredSheet
from sheetreader.archive.retakes import CellChange
from sheetreader.model.sheet import Sheet
from sheetreader.output import messages
from sheetreader.reports import questions
from sheetreader.texts import Language, say

MOST_TOLD = 6  # changed cells


def _told(sheet: Sheet, change: CellChange, lang: Language) -> str:
    row = change.address.row
    return say(
        "news.unsure" if change.now.doubtful else "news.cell",
        lang,
        row=f"{say('word.row', lang)} {row}" if row else say("word.razem", lang),
        now=messages.shown(change.now.text, lang),
        was=messages.shown(change.was.text if change.was else "", lang),
        place=messages.place(sheet, change.address, lang),
    )


def lines(sheet: Sheet, changes: Sequence[CellChange], lang: Language) -> list[str]:
    rewritten = [change for change in changes if change.was]
    told = [_told(sheet, change, lang) for change in rewritten[:MOST_TOLD]]
    if len(rewritten) > MOST_TOLD:
        told.append(say("news.more", lang, count=len(rewritten) - MOST_TOLD))
    if new_rows := {change.address.row or 0 for change in changes if not change.was}:
        told.append(
            say("news.rows" if len(new_rows) > 1 else "news.row", lang, rows=messages.rows_text(sorted(new_rows)))
        )
    return told


def borrowed_rows(stored: StoredSheet) -> list[int]:
    """Those that are taken from another photo than the shown one."""
    return [row for row, place in enumerate(stored.places, 1) if place.reading != stored.shown and place.line > 0]


def last_act(stored: StoredSheet, lang: Language) -> str | None:
    """What an undo would take back."""
    if not (entries := stored.history.last_act):
        return None
    addresses = [address for address, entry in stored.entries.items() if entry in entries]
    if entries[0].deed != "correct" or not addresses:
        return say(f"deed.{entries[0].deed}", lang)
    label = questions.label(stored.sheet, addresses[0], lang)
    return label if len(addresses) == 1 else say("deed.and_more", lang, first=label, count=len(addresses) - 1)


def season_done(action: str, name: str, lang: Language) -> str:
    return say(f"seasons.done_{action if name else 'none'}", lang, name=name)


def notice_text(notice: Notice, lang: Language) -> str:
    return say(f"notice.{notice.kind}", lang, about=notice.about)
