"""`--help` and usage errors in Polish. The commands hold the English; texts/help.pl.toml holds the rest."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import typer

from sheetreader import texts
from sheetreader.cli.groups import grouped

# Typer's messages cannot be given in another language, so they are told by their wording.
_MESSAGES = {
    r"Missing (?:argument|option) '(?P<name>[^']+)'.*": "missing",
    r"Missing command\.": "no_command",
    r"No such command '(?P<name>.*)'\. Did you mean (?P<like>.*)\?": "unknown_command_like",
    r"No such command '(?P<name>.*)'\.": "unknown_command",
    r"No such option: (?P<name>.*) \(Possible options: (?P<like>.*)\)": "unknown_option_like",
    r"No such option: (?P<name>.*)": "unknown_option",
    r"Option '(?P<name>.*)' requires an argument\.": "needs_value",
    r"(?:Option|Argument) '(?P<name>.*)' (?:requires|takes) (?P<count>\d+) \w+\.": "needs_values",
    r"Option '(?P<name>.*)' does not take a value\.": "takes_no_value",
    r"Got unexpected extra argument\(s\) \((?P<name>.*)\)": "extra",
    r"Invalid value for '(?P<name>.*?)': Input should be a valid integer.*": "not_a_number",
    r"Invalid value for '(?P<name>.*?)': Input should be less than or equal to (?P<limit>.*)": "too_large",
    r"Invalid value for '(?P<name>.*?)': Input should be greater than or equal to (?P<limit>.*)": "too_small",
    r"Invalid value for '(?P<name>.*?)': .* is not (?:one of )?(?P<like>'.*')\.": "not_a_choice",
    r"Invalid value for '(?P<name>.*?)': .* is not readable\.": "not_readable",
    r"Invalid value for '(?P<name>.*?)': (?P<cause>.*)": "bad_value_of",
    r"Invalid value: (?P<cause>.*)": "bad_value",
}


@cache
def catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(texts.__file__).parent / "help.pl.toml").read_text(encoding="utf-8"))


def _say(key: str, **values: object) -> str:
    return catalogue()["usage"][key].format(**values)


def commands_of(command: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """The command and those under it, each by the words that call it."""
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands_of(inner, f"{name} {word}".strip())


def about_command(name: str) -> str | None:
    return catalogue()["commands"].get(name or "sheetreader")


def key_of(name: str, parameter: Any) -> str:
    """A parameter has a text for its command, or one that commands share."""
    own = f"{name}.{parameter.name}"
    return own if own in catalogue()["parameters"] else str(parameter.name)


def _name(context: Any) -> str:
    return " ".join(context.command_path.split()[1:])


def _in_polish(placeholders: str) -> str:
    words = catalogue()["placeholders"]
    return re.sub(r"[A-Za-z_]+", lambda word: words.get(word[0].upper(), word[0]), placeholders)


def _placeholder(parameter: Any, context: Any) -> str:
    if parameter.param_type_name == "argument":
        return _in_polish(parameter.metavar or parameter.name.upper()).strip("[].")
    if parameter.is_flag:
        return ""
    shown = parameter.get_help_record(context)[0].partition(" ")[2].strip("<>.")
    return shown if "|" in shown else _in_polish(shown.replace("int range", "int").replace("list[", "").rstrip("]"))


def _usage(context: Any) -> str:
    words = [context.command_path, _say("any_options")]
    for parameter in context.command.params:
        if parameter.param_type_name == "argument":
            word = _placeholder(parameter, context) + ("..." if parameter.nargs == -1 else "")
            words.append(word if parameter.required else f"[{word}]")
    if hasattr(context.command, "commands"):
        words.append(_say("any_command"))
    return _say("usage", line=" ".join(words))


def _row(parameter: Any, context: Any) -> tuple[str, str]:
    text = catalogue()["parameters"].get(key_of(_name(context), parameter), parameter.help or "")
    if parameter.param_type_name == "argument":
        return _placeholder(parameter, context), text
    flags = " / ".join([*parameter.opts, *parameter.secondary_opts])
    return f"{flags} {_placeholder(parameter, context)}".strip(), text


def _help(context: Any) -> str:
    command, name = context.command, _name(context)
    page = context.make_formatter()
    page.write(f"{_usage(context)}\n\n")
    with page.indentation():
        page.write_text(about_command(name) or command.help or "")
    shown = [parameter for parameter in command.get_params(context) if not parameter.hidden]
    sections = {
        kind: [_row(parameter, context) for parameter in shown if parameter.param_type_name == kind]
        for kind in ("argument", "option")
    }
    for kind, rows in sections.items():
        if rows:
            with page.section(_say(f"{kind}s")):
                page.write_dl(rows)
    for group, words in grouped(getattr(command, "commands", {})):
        with page.section(catalogue()["groups"][group]):
            page.write_dl([(word, about_command(word) or "") for word in words])
    return str(page.getvalue()).rstrip("\n")


def give_polish_help(root: Any) -> None:
    for _, command in commands_of(root):
        command.get_help = _help


def explain(error: typer.TyperException) -> str:
    """What Typer would print for a usage error."""
    message, context = error.format_message(), getattr(error, "ctx", None)
    if context is not None and message == _help(context):  # nothing was typed
        return message
    for wording, key in _MESSAGES.items():
        if found := re.fullmatch(wording, message, re.DOTALL):
            values = found.groupdict()
            if (parameter := getattr(error, "param", None)) and parameter.param_type_name == "argument":
                values["name"] = _placeholder(parameter, context)
            if cause := values.get("cause"):
                values["cause"] = catalogue()["refusals"].get(cause, cause)
            message = _say(key, **values)
            break
    lines = [_usage(context), _say("hint", command=context.command_path), ""] if context else []
    return "\n".join([*lines, _say("error", message=message)])
