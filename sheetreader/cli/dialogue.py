"""The dialogue of `review`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import typer

from sheetreader.archive import merge_and_undo
from sheetreader.archive.archive import Archive
from sheetreader.archive.records import StoredSheet
from sheetreader.cli import common as c
from sheetreader.errors import InputError, UnreadableError
from sheetreader.reports import close_ups, questions
from sheetreader.reports.questions import OpenQuestion
from sheetreader.reports.review import DUPLICATE
from sheetreader.texts import Language, say


def _questions(stored: StoredSheet, lang: Language) -> list[OpenQuestion]:
    if stored.duplicate_of is None:
        return questions.open_questions(stored, lang)
    answers = ("same", say("word.yes", lang)), ("different", say("word.no", lang))
    return [OpenQuestion(DUPLICATE, say("archive.same_sheet", lang, other=stored.duplicate_of), answers)]


def list_questions(archive: Archive, sheets: Sequence[int], as_json: bool, lang: Language) -> None:
    found = [(sheet, question) for sheet in sheets for question in _questions(archive.get(sheet), lang)]
    for sheet, q in found:
        if as_json:
            answers = [text for text, _ in q.answers]
            c.print_json(
                {"id": sheet, "cell": q.address, "message": q.text, "answers": answers, "decisive": q.decisive}
            )
        else:
            c.tell(f"{say('word.sheet', lang)} {sheet} [{q.address}] {q.text}")
    if not found and not as_json:
        c.tell(say("archive.no_doubts", lang))


def _put(archive: Archive, stored: StoredSheet, question: OpenQuestion, picture: Path, lang: Language) -> str:
    c.tell("")
    c.tell(f"{say('word.sheet', lang)} {stored.id}. {question.text}")
    try:
        if close_up := close_ups.close_up(archive, stored, question.address, lang, in_row=True):
            close_up.save(picture)
            c.tell(say("archive.picture", lang, path=picture))
    except UnreadableError as error:
        c.complain(error.message(lang))
    letters = dict(zip("abcdefgh", question.answers, strict=False))
    c.tell("   ".join(f"{letter}) {label}" for letter, (_, label) in letters.items()))
    answer: str = typer.prompt(say("archive.prompt", lang), default="", show_default=False).strip()
    return (letters[answer][0] or "-") if answer in letters else answer


def ask_questions(archive: Archive, sheets: Sequence[int], lang: Language) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for sheet in sheets:
            skipped: set[str] = set()
            while not (stored := archive.get(sheet, removed_too=True)).removed:
                question = next((q for q in _questions(stored, lang) if q.address not in skipped), None)
                if question is None:
                    break
                answer = _put(archive, stored, question, Path(folder, "cell.png"), lang)
                if answer == "q":
                    return
                try:
                    if not answer:
                        skipped.add(question.address)
                    elif question.address != DUPLICATE:
                        text = "" if answer == "-" else questions.as_answered(stored.sheet, question.address, answer)
                        archive.correct([sheet], {question.address: text})
                    elif answer in ("same", "different"):
                        archive.change(merge_and_undo.settle, sheet, answer == "same")
                except InputError as error:
                    c.complain(error.message(lang))
    c.tell(say("standings.doubts", lang, count=sum(each.questions for each in archive.sheets())))
