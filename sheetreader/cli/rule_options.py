"""The options by which `read`, `import` and `new` are told a sheet's players, start and house rules."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from sheetreader.model.sheet import CHOICES

_SWITCHES = {
    "last_trick_bonus": "The last trick adds 10.",
    "nine_exchange": "The trump nine may be exchanged.",
    "meld_needs_trick": "A meld counts only after a trick.",
    "closing": "The stock may be closed.",
    "running_pkt": "pkt holds running totals.",
    "running_lists": "Trick lists hold running totals.",
    "melds_in_oczka": "Melds are counted into oczka.",
}


def _switch(rule: str, help_: str) -> Any:
    flag = rule.replace("_", "-")
    return Annotated[bool | None, typer.Option(f"--{flag}/--no-{flag}", help=help_)]


_OPTIONS: dict[str, Any] = {
    "players": Annotated[
        tuple[str, str] | None, typer.Option(metavar="LEFT RIGHT", help="The players, whatever the sheet says.")
    ],
    "start": Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="A B", help="The score that the first game brings from an earlier sheet."),
    ],
    "game_to": Annotated[Literal["7", "11"] | None, typer.Option("--to", help="The points that win a game.")],
    "false_call_penalty": Annotated[
        int | None, typer.Option("--penalty", min=1, max=3, help="The game points that a false call costs.")
    ],
    **{rule: _switch(rule, help_) for rule, help_ in _SWITCHES.items()},
}


def _as_corrections(options: dict[str, Any]) -> dict[str, str]:
    from sheetreader.rules.corrections import normalised

    typed = {f"rule.{rule}": str(value) for rule, value in options.items() if rule in CHOICES and value is not None}
    typed |= {f"name.{side}": name for side, name in enumerate(options["players"] or (), 1)}
    typed |= {"start": " ".join(map(str, options["start"]))} if options["start"] else {}
    return dict(normalised(address, text) for address, text in typed.items())


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command these options. It gets them in its parameter `said`, as corrections by their addresses."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        said = _as_corrections({name: given.pop(name) for name in _OPTIONS})
        command(**given, said=said)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "said"]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _OPTIONS.items()
    ]
    with_options.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
    return with_options
