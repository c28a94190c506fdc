"""The one guard against a double tap: a form that comes twice in a row acts once.

Each rendering of a form carries a random token. The same form after any other one, or after a while, was sent on
purpose, as after Back, and acts again.
"""

import math
import threading
import time
from dataclasses import dataclass, field

from flask import Response, g, redirect, request
from flask.typing import ResponseReturnValue as Answer

FIELD = "once"
REPEAT_SECONDS = 10  # after its answer, for which a form's copy is a second tap
LONGEST_FORM = 1_000_000  # bytes


@dataclass
class _Sending:
    answered: threading.Event = field(default_factory=threading.Event)
    location: str | None = None  # where it led
    until: float = math.inf  # time.monotonic()


def _form_sent() -> tuple[object, ...] | None:
    is_a_form = request.method == "POST" and not request.mimetype.startswith("multipart/")
    if not is_a_form or (request.content_length or 0) > LONGEST_FORM or not request.values.get(FIELD):
        return None
    return request.full_path, request.headers.get("Cookie"), *request.form.items(multi=True)


class Once:
    def __init__(self) -> None:
        self._sendings: dict[tuple[object, ...], _Sending] = {}
        self._lock = threading.Lock()

    def answer_a_repeat(self) -> Answer | None:
        """Before a request. A second tap cancels the first one's answer, so it gets that answer instead."""
        if (form := _form_sent()) is None:
            return None
        with self._lock:
            first = self._sendings.get(form)
            if first is None or first.until < time.monotonic():
                self._sendings = {key: each for key, each in self._sendings.items() if not each.answered.is_set()}
                g.sending = self._sendings[form] = _Sending()
                return None
        first.answered.wait()
        return redirect(first.location, 303) if first.location else None


def remember_the_answer(response: Response) -> Response:
    if "sending" in g:
        g.sending.location = response.headers.get("Location")
    return response


def let_repeats_through(_error: BaseException | None) -> None:
    if sending := g.pop("sending", None):
        sending.until = time.monotonic() + REPEAT_SECONDS
        sending.answered.set()
