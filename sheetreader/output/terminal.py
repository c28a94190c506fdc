"""A sheet in the terminal."""

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from sheetreader.model.reading import ROLES
from sheetreader.model.sheet import Cell, Sheet
from sheetreader.output import messages
from sheetreader.texts import Language, say

_MARKS = {"mistake": ("!", "bold red"), "doubt": ("?", "bold yellow"), "note": ("-", "")}
_VERDICT_STYLES = {"ok": "bold green", "review": "bold yellow", "mistakes": "bold red"}


def _cell(cell: Cell, wrong: set[str | None]) -> Text:
    sign, style = _MARKS["doubt"] if cell.doubtful else _MARKS["mistake"] if cell.address in wrong else ("", "")
    return Text(f"{sign} {cell.text}".strip(), style)


def _table(sheet: Sheet, lang: Language) -> Table:
    table = Table(box=box.SQUARE, show_footer=True)
    wrong = {finding.cell for finding in sheet.findings if finding.severity == "mistake"}
    table.add_column(say("word.number", lang), justify="right")
    for player in (0, 1):
        for column in ROLES:
            name = messages.player(sheet, player, lang) if column == "oczka" else ""
            footer = Text(say("word.razem", lang) if (player, column) == (0, "oczka") else "")
            if column == "pkt":
                footer = _cell(sheet.razem[player], wrong) if sheet.razem else footer
            table.add_column(Text(f"{name}\n{say(f'word.{column}', lang)}"), footer, justify="right", overflow="fold")
    table.add_column(say("word.notes", lang), overflow="fold")
    ends = {game.rows[-1] for game in sheet.games}
    for deal in sheet.rows:
        if deal.played or any(cell.doubtful for cell in deal.cells):
            cells = [_cell(cell, wrong) for cell in deal.cells]
            table.add_row(str(deal.row), *cells, Text(messages.note(sheet, deal, lang)), end_section=deal.row in ends)
    return table


def report(sheet: Sheet, title: str, lang: Language) -> Group:
    lines = [Text(messages.game_line(sheet, number, game, lang)) for number, game in enumerate(sheet.games, 1)]
    lines.append(Text(say("report.total", lang, score=messages.score(sheet.total))))
    lines.append(Text(f"{say('word.house_rules', lang)}: {'; '.join(messages.applied_rules(sheet, lang))}.\n", "dim"))
    lines.append(
        Text(
            say(f"verdict.{sheet.status if sheet.deals or sheet.status != 'ok' else 'empty'}", lang),
            _VERDICT_STYLES[sheet.status],
        )
    )
    for severity, (sign, style) in _MARKS.items():
        found = [finding for finding in sheet.findings if finding.severity == severity]
        lines += [Text.assemble((f"{sign} ", style), messages.message(sheet, finding, lang)) for finding in found]
    return Group(Text(title, "bold"), _table(sheet, lang), *lines, Text())
