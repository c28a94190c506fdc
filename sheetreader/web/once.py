"""Makes a form act once, however often it is sent."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import ParamSpec

from flask import make_response, redirect, request
from flask.typing import ResponseReturnValue as Answer

Arguments = ParamSpec("Arguments")
FIELD = "once"  # a random token that each rendering of a form carries
MOST_REMEMBERED = 500


@dataclass
class _Sending:
    lock: threading.Lock = field(default_factory=threading.Lock)
    location: str | None = None  # where the first one led


_sendings: OrderedDict[tuple[str, tuple[tuple[str, str], ...]], _Sending] = OrderedDict()
_lock = threading.Lock()


def once(route: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """The same form with the same content leads to where it led the first time, without acting again."""

    @wraps(route)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if request.method != "POST" or not request.form.get(FIELD):
            return route(*args, **kwargs)
        with _lock:
            sending = _sendings.setdefault((request.path, tuple(request.form.items(multi=True))), _Sending())
            while len(_sendings) > MOST_REMEMBERED:
                _sendings.popitem(last=False)
        with sending.lock:
            if sending.location:
                return redirect(sending.location, 303)
            response = make_response(route(*args, **kwargs))
            sending.location = response.headers.get("Location")
            return response

    return guarded
