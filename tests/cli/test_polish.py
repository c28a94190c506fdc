"""The command line in Polish, and as Windows runs it."""

import os
import re
import sys
from collections import defaultdict

import pytest
import typer.main

from sheetreader import cli
from sheetreader.cli import polish
from sheetreader.texts import system_language
from tests.support.helpers import ROOT, run

COMMANDS = dict(polish.commands_of(typer.main.get_command(cli.app)))
PARAMETERS = [(name, parameter) for name, command in COMMANDS.items() for parameter in command.params]
ENGLISH = re.compile(r"\b(Usage|Error|Options|the|default|required|for|should|value|[A-Z]*(PATH|NAME|OUT|STR|INT))\b")


@pytest.fixture
def typed(monkeypatch, capsys):
    """Runs the program in this process. Gives its exit code and all that it printed."""

    def call(line):
        monkeypatch.setenv("LANGUAGE", "")
        monkeypatch.setattr(sys, "argv", ["sheetreader", *line.split()])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as ending:
            cli.main()
        return ending.value.code or 0, "".join(capsys.readouterr())

    return call


def test_every_command_and_parameter_has_polish_help_and_no_help_is_left_over():
    assert set(polish.catalogue()["commands"]) == {name or "sheetreader" for name in COMMANDS}
    assert set(polish.catalogue()["parameters"]) == {"help", *(polish.key_of(*each) for each in PARAMETERS)}


def test_every_refusal_of_a_command_has_polish():
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "sheetreader/cli").glob("*.py"))
    assert set(re.findall(r'BadParameter\(\s*"([^"]*)"', sources)) == set(polish.catalogue()["refusals"])


def test_a_shared_text_stands_for_one_meaning():
    meanings = defaultdict(set)
    for name, parameter in PARAMETERS:
        meanings[polish.key_of(name, parameter)].add(parameter.help)
    assert {key: texts for key, texts in meanings.items() if len(texts - {None}) > 1} == {}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_is_polish_and_names_every_option(name, typed):
    code, text = typed(f"{name} --help --lang pl")
    assert code == 0 and text.startswith("Użycie: sheetreader")
    assert ENGLISH.findall(re.sub(r"--[\w-]+", "", text)) == []
    options = [each for each in COMMANDS[name].params if each.param_type_name == "option" and not each.hidden]
    assert [option.name for option in options if option.opts[0] not in text] == []


@pytest.mark.parametrize(
    ("line", "explanation"),
    [
        ("", "Polecenia na co dzień:"),
        ("read", "Trzeba jeszcze podać: ŚCIEŻKA."),
        ("reed x", "Nie ma polecenia „reed”. Może chodzi o 're"),
        ("zzz", "Nie ma polecenia „zzz”."),
        ("read x --jso", "Nie ma opcji --jso. Może chodzi o --jobs, --json"),
        ("read x -z", "Nie ma opcji -z."),
        ("read x --jobs", "Po --jobs trzeba podać wartość."),
        ("read x --start 1", "Po --start trzeba podać 2 wartości."),
        ("read x --json=1", "Po --json nie podaje się wartości."),
        ("read x --jobs dwa", "--jobs: tu trzeba podać liczbę całkowitą."),
        ("read x --jobs 99", "--jobs: może być najwyżej 60."),
        ("read x --jobs 0", "--jobs: musi być co najmniej 1."),
        ("read x --to 9", "--to: do wyboru jest '7', '11'."),
        ("set 1", "Błąd: Podaj numery kartek"),
        ("show 1 2", "Tego jest za dużo: 2."),
        ("show x", "NUMER: tu trzeba podać liczbę całkowitą."),
    ],
)
def test_usage_errors_are_polish(line, explanation, typed):
    code, text = typed(f"--lang=pl {line}")
    assert code == 2 and explanation in text
    assert ENGLISH.findall(text) == []


def test_the_language_holds_wherever_it_stands(typed):
    assert typed("--lang pl stop") == typed("stop --lang pl") == (0, "Strona nie jest włączona.\n")
    assert typed("--lang en --help")[1].startswith("Usage:")


@pytest.mark.parametrize(
    ("language", "locale", "lang"),
    [
        ("pl", "en_US.UTF-8", "pl"),
        ("de:pl_PL:en", "C", "pl"),
        ("en", "pl_PL", "en"),
        ("", "pl_PL", "pl"),
        ("de", "C", "en"),
    ],
)
def test_the_variable_language_comes_first(language, locale, lang, monkeypatch):
    monkeypatch.setenv("LANGUAGE", language)
    monkeypatch.setenv("LC_ALL", locale)
    assert system_language() == lang


def test_redirected_output_is_utf8_whatever_the_code_page():
    done = run("read", "żółć.jpg", env=os.environ | {"LANGUAGE": "pl", "PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (1, "żółć.jpg: Nie ma takiego pliku. Sprawdź nazwę.\n")


@pytest.mark.parametrize(("lang", "title"), [("en", "Everyday commands"), ("pl", "Polecenia na co dzień")])
def test_help_names_every_command_once_and_the_everyday_ones_first(lang, title, typed):
    listed = re.findall(r"^  ([a-z][\w-]+)  ", typed(f"--help --lang {lang}")[1].partition(title)[2], re.MULTILINE)
    assert listed[:3] == ["serve", "read", "import"]
    assert sorted(listed) == sorted(filter(None, COMMANDS))
