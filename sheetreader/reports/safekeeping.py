"""Faults of the archive, and what a join did, in words."""

from sheetreader.archive.joining import Joined
from sheetreader.archive.verifying import Fault
from sheetreader.output.messages import rows_text
from sheetreader.reports.changes import notice_text
from sheetreader.texts import Language, say

_NEED_NO_ADVICE = ("said_lost", "copy_damaged", "questions")


def fault_text(fault: Fault, lang: Language) -> str:
    found = say(f"verify.{fault.kind}", lang, id=fault.sheet, source=fault.source)
    if fault.kind in _NEED_NO_ADVICE:
        return found
    if fault.mended:
        advice = "read_anew" if fault.kind == "photo_unfiled" else "mended"
    elif fault.tried:
        advice = f"{fault.kind}_left"
    else:
        advice = "original" if fault.kind in ("photo_damaged", "photo_missing") else "repair"
    return f"{found} {say(f'verify.{advice}', lang, id=fault.sheet)}"


def joined_lines(joined: Joined, lang: Language) -> list[str]:
    if not (joined.added or joined.changed):
        return [say("join.no_sheets", lang)]
    lines = [say("join.done", lang, added=len(joined.added), changed=len(joined.changed))]
    if joined.asking:
        lines.append(say("join.asking", lang, sheets=rows_text(sorted(joined.asking))))
    return lines


def joined_warnings(joined: Joined, lang: Language) -> list[str]:
    lines = [notice_text(notice, lang) for notice in joined.notices]
    if not joined.whole:
        lines.append(say("join.not_whole", lang))
    return lines
