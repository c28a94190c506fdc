import re
import string

import pytest
import typer.main

import sheetreader
from sheetreader.cli import app
from sheetreader.texts import catalogue
from tests.support.helpers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*.md"), *ROOT.glob("samples/*.md")]


def manual(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "command"), typer.main.get_command(app).commands.items())
def test_every_command_is_described_once_with_its_options(name, command):
    own, _, shared = manual("commands.md").partition("## Shared options")
    (row,) = [line for line in own.splitlines() if re.match(rf"\| `{name}[ `]", line)]
    options = [parameter.opts[0] for parameter in command.params if parameter.opts[0].startswith("--")]
    assert command.help
    assert [option for option in options if not re.search(f"`{option}[ `]", row + shared)] == []


def test_the_public_names_are_in_the_manual():
    assert [name for name in sheetreader.__all__ if f"`{name}" not in manual("formats.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_their_headings(page):
    text = page.read_text(encoding="utf-8")
    for link, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', text):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_both_languages_have_the_same_texts_and_fields():
    def fields(lang):
        parse = string.Formatter().parse
        return {key: {part[1] for part in parse(text)} - {None} for key, text in catalogue(lang).items()}

    assert fields("pl") == fields("en")
