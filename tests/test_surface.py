"""What a released version offered must stay. released.json lists it; after a release, add what that one brought."""

import dataclasses
import inspect
import json
import re
from functools import cached_property

import pytest
import typer.main
from typer.testing import CliRunner

import sheetreader
from sheetreader.archive.archive import Archive
from sheetreader.cli import app
from sheetreader.web.app import create_app
from sheetreader.web.guard import Guard
from tests.support.helpers import ROOT, SAMPLES

RELEASED = json.loads((ROOT / "tests" / "released.json").read_text(encoding="utf-8"))


def commands():
    found = []
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [each.name for each in command.params if not each.opts[0].startswith("-")]
        found += [name, *(f"{name} argument {place}" for place in range(len(arguments)))]
        flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
        found += [f"{name} {flag}" for flag in flags if flag.startswith("-")]
    return found


def routes(folder):
    rules = create_app(Archive(folder), Guard(folder, False), "en").url_map.iter_rules()
    found = []
    for rule in rules:
        choice = re.search(r"<any\((.*)\):\w+>", rule.rule)
        paths = [rule.rule.replace(choice[0], word) for word in choice[1].split(", ")] if choice else [rule.rule]
        found += [f"{method} {path}" for path in paths for method in sorted(rule.methods & {"GET", "POST"})]
    return found


def python_names():
    """With the places of whatever can be passed by position."""
    found = []
    for name in sheetreader.__all__:
        thing = getattr(sheetreader, name)
        found.append(name)
        if dataclasses.is_dataclass(thing) or inspect.isfunction(thing):
            for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
                found.append(
                    f"{name}({parameter.name}{'' if parameter.kind == parameter.KEYWORD_ONLY else f' at {place}'})"
                )
        if inspect.isclass(thing):
            found += [
                f"{name}.{member}"
                for member in dir(thing)
                if isinstance(getattr(thing, member), property | cached_property)
            ]
    return found


def _paths(value, path):
    if isinstance(value, dict) and not path.endswith(("against", "corrections")):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, path)


def json_fields(folder):
    photo, found = str(SAMPLES / "mistake.jpg"), set()
    for arguments in (
        ["read", photo, str(folder / "none.jpg"), "--jobs", "1"],
        ["cells", photo],
        ["import", photo, "--players", "Ala", "Ola"],
        ["correct", "1", "date", "2026-01-02"],
        ["undo", "1"],
        ["set", "1", "--season", "Zima"],
        ["show", "1"],
        ["list"],
        ["standings"],
        ["rename", "Ala", "Ela"],
        ["reread"],
        ["export", str(folder / "all.json")],
        ["remove", "1"],
        ["restore", "1"],
    ):
        for line in CliRunner().invoke(app, [*arguments, "--json"]).stdout.splitlines():
            found.update(_paths(json.loads(line), arguments[0]))
    return sorted(found | set(_paths(json.loads((folder / "all.json").read_bytes()), "all.json")))


@pytest.mark.parametrize("part", ["commands", "routes", "python", "json"])
def test_nothing_released_is_gone(part, tmp_path):
    offered = {
        "commands": commands,
        "routes": lambda: routes(tmp_path),
        "python": python_names,
        "json": lambda: json_fields(tmp_path),
    }
    assert sorted(set(RELEASED[part]) - set(offered[part]())) == []
