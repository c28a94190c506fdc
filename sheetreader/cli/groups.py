"""The order of the commands in `--help`: the everyday ones first, and the rest by their subject."""

from collections.abc import Collection, Iterator
from typing import Any

from typer.core import TyperGroup

OTHERS = "Other commands"
GROUPS = {
    "Everyday commands": "serve read import review list show standings export".split(),
    "Typing and correcting a sheet": "new correct insert swap undo".split(),
    "Sheets and their photos": "set remove restore settle links photos corners reread".split(),
    "Seasons and players": "seasons season players player rename".split(),
    "Keeping the archive safe": "backup restore-backup join verify".split(),
}


def grouped(commands: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    others = [name for name in commands if not any(name in names for names in GROUPS.values())]
    for title, names in (GROUPS | {OTHERS: others}).items():
        if present := [name for name in names if name in commands]:
            yield title, present


class Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in grouped(self.commands):
            with formatter.section(title):
                formatter.write_dl([(name, " ".join((self.commands[name].help or "").split())) for name in names])
