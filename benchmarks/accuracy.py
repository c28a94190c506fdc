"""How often the verdict is right: `python -m benchmarks.accuracy [FOLDER...]`.

Each photo needs its truth in a .json file of the same name; docs/measuring.md describes it. With no folder, photos of
random designs are generated.
"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.common import COMMAND
from sheetreader.model.reading import COLUMNS
from sheetreader.photo.signatures import ENDINGS

Record = dict[str, Any]


def _cells(sheet: Record) -> dict[str, Record]:
    cells = {
        f"{deal['row']}.{column.role}.{column.player + 1}": deal[column.role][column.player]
        for deal in sheet.get("deals", [])
        for column in COLUMNS
    }
    razem = sheet.get("razem", {}).get("written", [])
    return cells | {f"razem.pkt.{player}": cell for player, cell in enumerate(razem, 1) if cell}


def _value(cells: dict[str, Record], address: str) -> int:
    """An empty cell, a dash and 0 are one."""
    return cells.get(address, {}).get("value") or 0


def _games(sheet: Record) -> list[tuple[list[int], int | None]]:
    return [(game["pkt"], game["winner"]) for game in sheet["games"]]


def judge(truth: Record, read: Record) -> Counter[str]:
    """What one sheet adds to the figures."""
    true_cells, cells = _cells(truth), _cells(read)
    counts = Counter(sheets=1, written=sum(bool(_value(true_cells, address)) for address in true_cells))
    if read["status"] == "unreadable":
        return counts + Counter(refused=1, wrong=counts["written"])
    wrong = [a for a in true_cells.keys() | cells.keys() if _value(true_cells, a) != _value(cells, a)]
    doubts = [finding for finding in read["findings"] if finding["severity"] == "doubt"]
    decisive = [finding for finding in doubts if finding.get("decides")]
    asked = {finding["row"] for finding in decisive}
    accused = {finding["row"] for finding in read["findings"] if finding["severity"] == "mistake"}
    mistakes = {mistake["row"] for mistake in truth.get("mistakes", [])}
    games_right, falsely_accused = _games(read) == _games(truth), bool(accused - mistakes)

    misread_rows = {int(address.split(".")[0]) for address in wrong if ".pkt." in address and address[0].isdigit()}
    about_more_than_a_cell = {finding["row"] for finding in decisive if finding["kind"] != "unsure_cell"}
    asked_about_the_sheet = bool(about_more_than_a_cell & {None, *truth.get("habit_rows", [])})
    warned = asked_about_the_sheet or (bool(misread_rows) and misread_rows <= asked)
    return counts + Counter(
        right=int(games_right and not falsely_accused and mistakes <= accused | asked),
        misleading=int(falsely_accused or not (games_right or warned)),
        at_once=int(games_right and accused == mistakes and not decisive),
        questions=len(decisive),
        doubts=len(doubts),
        wrong=len(wrong),
        silent=sum(not cells.get(address, {}).get("doubtful") for address in wrong),
    )


def measure(folder: Path, verbose: bool) -> Counter[str]:
    photos = [p for p in sorted(folder.iterdir()) if p.suffix.lower() in ENDINGS and p.with_suffix(".json").exists()]
    if not photos:
        raise typer.BadParameter(f"{folder} holds no photo with a .json file of the same name")
    done = subprocess.run([*COMMAND, "read", "--json", *map(str, photos)], stdout=subprocess.PIPE, check=False)
    pages = {page["source"]: page for page in map(json.loads, done.stdout.splitlines()) if page["page"] == 1}
    total = Counter[str]()
    for photo in photos:
        counts = judge(json.loads(photo.with_suffix(".json").read_bytes()), pages[str(photo)])
        if verbose and (counts["wrong"] or not counts["right"]):
            print(f"  {photo.name}: {dict(counts)}")
        total += counts
    return total


def _line(name: str, total: Counter[str]) -> str:
    read, written = max(total["sheets"] - total["refused"], 1), max(total["written"], 1)
    return (
        f"{name}: {total['sheets']} sheets, verdict right {total['right'] / total['sheets']:.1%}, "
        f"at once {total['at_once'] / total['sheets']:.1%}, misleading {total['misleading']}, "
        f"refused {total['refused']}; {total['questions'] / read:.2f} questions "
        f"and {total['doubts'] / read:.2f} doubts a sheet; {total['written']} written cells, "
        f"right {1 - total['wrong'] / written:.2%}, silent {total['silent']}"
    )


def main(
    folders: Annotated[list[Path] | None, typer.Argument()] = None,
    count: Annotated[int, typer.Option(help="How many photos to generate, with no folder")] = 60,
    first_seed: int = 1000,
    verbose: Annotated[bool, typer.Option(help="Name each sheet that is not wholly right")] = False,
) -> None:
    for folder in folders or []:
        print(_line(folder.name, measure(folder, verbose)), flush=True)
    if not folders:
        from training import evaluation_set

        with tempfile.TemporaryDirectory() as scratch:
            evaluation_set.main(Path(scratch), count, first_seed)
            print(_line("generated designs", measure(Path(scratch), verbose)))


if __name__ == "__main__":
    typer.run(main)
