"""A sheet in the terminal."""

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from sheetreader.model.reading import ROLES
from sheetreader.model.sheet import Cell, Sheet, urgency
from sheetreader.output import messages
from sheetreader.texts import Language, say

_MARKS = {"mistake": ("!", "bold red"), "doubt": ("?", "bold yellow"), "note": ("-", "")}
_VERDICT_STYLES = {
    "ok": "bold green",
    "empty": "bold",
    "partial": "bold",
    "review": "bold yellow",
    "mistakes": "bold red",
}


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
    starts = {game.rows[0] for game in sheet.games[1:]}
    asked = {finding.row for finding in sheet.findings if finding.severity == "doubt"}
    for row in sheet.rows:
        if row.row in starts:
            table.add_section()
        if row.played or row.kind != "deal" or row.row in asked:
            cells = [Text() if row.kind in ("ignore", "players") else _cell(cell, wrong) for cell in row.cells]
            table.add_row(str(row.row), *cells, Text(messages.note(sheet, row, lang)))
    return table


def report(sheet: Sheet, title: str, lang: Language) -> Group:
    lines = [Text(messages.game_line(sheet, number, game, lang)) for number, game in enumerate(sheet.games, 1)]
    lines.append(Text(say("report.total", lang, score=messages.score(sheet.total))))
    lines.append(Text(f"{say('word.house_rules', lang)}: {'; '.join(messages.applied_rules(sheet, lang))}.\n", "dim"))
    lines.append(Text(messages.verdict(sheet, lang), _VERDICT_STYLES[sheet.verdict]))
    lines += map(Text, messages.verdict_lines(sheet, lang))
    for severity, (sign, style) in _MARKS.items():
        found = [finding for finding in sorted(sheet.findings, key=urgency) if finding.severity == severity]
        lines += [Text.assemble((f"{sign} ", style), messages.message(sheet, finding, lang)) for finding in found]
    return Group(Text(title, "bold"), _table(sheet, lang), *lines, Text())
