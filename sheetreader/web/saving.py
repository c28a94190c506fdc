"""Saves what a form says of a sheet: only what a person changed, and never over somebody else's change unseen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Answer

from sheetreader.archive import editing
from sheetreader.archive.records import StoredSheet
from sheetreader.errors import ArchiveError, InputError
from sheetreader.model.address import Address, RowAddress
from sheetreader.output import messages
from sheetreader.reports import questions
from sheetreader.reports.typing_in import layout
from sheetreader.rules import corrections
from sheetreader.texts import say
from sheetreader.web import once
from sheetreader.web.site import language, site, tour

Done = Literal["saved", "merged", "undone"]
MOST_REMEMBERED = 200  # forms
_UNTOUCHED = {"closed": "no", "kind": "deal"}  # what a row that is being added holds


def back(sheet: int, row: int | None = None, done: Done | None = None) -> Answer:
    """To the queue of questions, for one who came from there; else to the row on the sheet's page."""
    if way := tour():
        endpoint = "review.cells" if way["review"] == "cells" else "review.ask"
        return redirect(url_for(endpoint, **way, last=sheet if done == "saved" else None), 303)
    anchor = None if row is None else f"row-{row}"
    return redirect(url_for("sheet.show", sheet=sheet, done=done, row=row, _anchor=anchor), 303)


def having(sheet: int, address: Address) -> StoredSheet:
    stored = site().archive.get(sheet)
    if not editing.fits(stored, address):
        abort(404)
    return stored


def refuse_moved_rows(stored: StoredSheet) -> None:
    if request.form.get("layout", layout(stored)) != layout(stored):
        raise InputError("sheet_changed")


def save(stored: StoredSheet, said: Mapping[str, str]) -> str | None:
    """Returns the reason why not, if there is one."""
    try:
        if any(corrections.row_of(address) for address in said):
            refuse_moved_rows(stored)
        site().archive.correct([stored.id], said)
    except (InputError, ArchiveError) as error:
        return error.message(language())
    return None


def _saved_before() -> dict[str, str]:
    """What this very form has saved, if it is sent again after Back."""
    return site().saved_forms.get(request.form.get(once.FIELD, ""), {})


def _remember(edits: Mapping[str, str]) -> None:
    if token := request.form.get(once.FIELD):
        forms = site().saved_forms
        forms[token] = forms.pop(token, {}) | dict(edits)
        for oldest in list(forms)[:-MOST_REMEMBERED]:
            forms.pop(oldest, None)


def _conflict(stored: StoredSheet, addresses: Iterable[str]) -> str:
    lang, now = language(), []
    for address in addresses:
        text = questions.current(stored, address)
        words = dict(questions.answers(stored, address, lang)).get(text) or messages.shown(text, lang)
        now.append(f"{questions.label(stored.sheet, address, lang)}: {words}")
    return say("editor.conflict", lang, now="; ".join(now))


def save_one(stored: StoredSheet, address: str, text: str) -> str | None:
    """The form of one place. Its `was.ADDRESS` is the correction that stood there when it was made."""
    now = stored.said.get(address)
    began_with = request.form.get(f"was.{address}", now)
    if now not in (None, text, began_with, _saved_before().get(address)):
        return _conflict(stored, [address])
    if not (problem := save(stored, {address: text})):
        _remember(dict([corrections.normalised(address, text)]))
    return problem


@dataclass(frozen=True)
class Fields:
    """A form's fields, by their addresses."""

    stored: StoredSheet
    standing: dict[str, str]  # on the sheet now
    edits: dict[str, str]  # what the person changed
    stale: list[str]  # those that somebody else changed while the form was open

    @classmethod
    def sent(cls, stored: StoredSheet, addresses: Iterable[Address]) -> "Fields":
        """Beside each field, `was.ADDRESS` holds what the form began with."""
        standing, edits, stale = {}, {}, []
        for address in addresses:
            name, untouched = str(address), _UNTOUCHED.get(address.fact, "") if isinstance(address, RowAddress) else ""
            now = standing[name] = questions.current(stored, name) or untouched
            was = _saved_before().get(name, request.form.get(f"was.{name}", now))
            typed = request.form.get(name, was).strip()
            if typed != was:
                edits[name] = typed
            if now not in (was, typed):
                stale.append(name)
        return cls(stored, standing, edits, stale)

    @property
    def values(self) -> dict[str, str]:
        return self.standing | self.edits

    def save(self, confirmed: Iterable[str] = ()) -> str | None:
        """The edits, and the `confirmed` fields as they stand. Returns the reason why not, if there is one."""
        if clashes := [address for address in self.stale if address in self.edits]:
            return _conflict(self.stored, clashes)
        seen = {at: self.standing[at] for at in confirmed if at in request.form and at not in self.stale}
        if not (problem := save(self.stored, seen | self.edits)):
            _remember(self.edits)
        return problem
