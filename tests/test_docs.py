import re
import string

import pytest
import typer.main

import sheetreader
from sheetreader.cli import app
from sheetreader.texts import catalogue
from tests.support.helpers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*.md"), *ROOT.glob("samples/*.md")]


MANUAL = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))


def manual(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "command"), typer.main.get_command(app).commands.items())
def test_every_command_and_option_is_in_the_manual(name, command):
    options = [parameter.opts[0] for parameter in command.params if parameter.opts[0].startswith("--")]
    assert command.help
    assert [word for word in (f"`{name}", *options) if word not in MANUAL] == []


def test_the_public_names_are_in_the_manual():
    assert [name for name in sheetreader.__all__ if f"`{name}" not in manual("formats.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_both_languages_have_the_same_texts_and_fields():
    def fields(lang):
        parse = string.Formatter().parse
        return {key: {part[1] for part in parse(text)} - {None} for key, text in catalogue(lang).items()}

    assert fields("pl") == fields("en")
