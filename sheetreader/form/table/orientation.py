"""Tells whether even rows are a deal table, and which way up: by its headings, or failing them by its build."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import cv2
import numpy as np

from sheetreader.errors import UnreadableError
from sheetreader.form.table import ends
from sheetreader.form.table.assembly import deal_table, evidence_in
from sheetreader.form.table.blocks import Block, blocks_of
from sheetreader.form.table.columns import Columns, columns_under
from sheetreader.form.table.deal_table import DealTable, box
from sheetreader.form.table.header_lines import HeaderLine, header_lines
from sheetreader.form.table.headings import Heading, Word, headings_among, read_words
from sheetreader.form.table.refusal import mirror_image, only_shows_through
from sheetreader.form.table.trace import Trace
from sheetreader.form.table.widths import columns_by_width
from sheetreader.recognition.cutting import Patch, cut, holding
from sheetreader.recognition.networks import Output
from sheetreader.recognition.printed import HEIGHT, LOW
from sheetreader.recognition.recognisers import Recognisers
from sheetreader.vision.tables.ruling import Ruling, upright_lines
from sheetreader.vision.tables.spacing import FEWEST_ROWS
from sheetreader.vision.view import MappedView
from sheetreader.vision.warp import Image, Span

MOST_LINES, MOST_MIRRORED = 5, 2  # that are read in search of the headings
LEAST_PROMISE, CLEAR_PROMISE = 0.2, 2.5
LOOKS_LIKE_HEADINGS = 1.7  # words that come again for the other player
CLEAR_WORD = 0.93  # the sureness of print that is read, not guessed
UPRIGHT_SAMPLE = 14  # cells
LEAST_UPRIGHT = 0.0  # log-odds
MIRROR_GAIN = 0.12  # in legibility
LEGIBLE = 0.85  # blurred writing is under this either way round


HeadingsRead = Literal["all", "some", "none"]


@dataclass(frozen=True)
class Choice:
    tables: list[DealTable]  # that the rows run through
    headings: HeadingsRead


@dataclass(frozen=True)
class _Attempt:
    line: HeaderLine
    words: list[Word]
    headings: list[Heading]


def _by_headings(
    recognisers: Recognisers, view: MappedView, line: HeaderLine, pairs: list[tuple[Block, Block]]
) -> Iterator[DealTable]:
    header, rows = ends.header_and_rows(line.ruling, line.down)
    if len(rows) < FEWEST_ROWS:
        return
    evidence = evidence_in(view, line.ruling, rows)
    tables = [columns_under(blocks, evidence, line.words) for blocks in pairs]
    limits = [min(left for left, _ in columns.values()) - evidence.pitch for columns in tables[1:]]
    for columns, limit in zip(tables, [*limits, np.inf], strict=True):
        if table := deal_table(recognisers, view, line.ruling, evidence, columns, header, rows, line.words, limit):
            yield table


def _legibility(outputs: Sequence[Output]) -> float:
    """The usual probability of the likeliest path through a strip's frames."""
    return float(np.median([output.frames.max(2).prod() for output in outputs] or [0]))


def _stands_upright(recognisers: Recognisers, view: MappedView, ruling: Ruling, columns: Sequence[Span]) -> bool:
    """By written pieces of the rows. Raises UnreadableError if they are far more legible in a mirror."""
    narrow = [(left, min(right, left + 2.6 * ruling.run.pitch)) for left, right in columns]
    rows = ends.rows_of(ruling)
    places = [box(column, row) for column in narrow for row in rows[:: max(len(rows) // 6, 1)]]
    written = holding(view.map.signs, Patch.all_of(ruling.flat.warp, places))
    inked = [cut(view.front, patch) for patch in written[:UPRIGHT_SAMPLE]]
    network = recognisers.numbers
    outputs = network.run(inked)
    if np.mean([np.clip(output.upright, -6, 6) for output in outputs] or [0]) < LEAST_UPRIGHT:
        return False
    mirrored = network.run([cv2.flip(strip, 1) for strip in inked])
    if _legibility(mirrored) > max(_legibility(outputs) + MIRROR_GAIN, LEGIBLE):
        raise mirror_image(view.gray, ruling)
    return True


def _goes_on_above(ruling: Ruling, line: HeaderLine, columns: Columns) -> bool:
    """Whether the columns' rules run on well above this line, as they do not above the players' names."""
    pitch = ruling.run.pitch
    band = max(line.down[0] - 3 * pitch, ruling.flat.top), line.down[0] - 1.5 * pitch
    if band[1] - band[0] < 0.5 * pitch:
        return False
    walls = [wall.at for wall in upright_lines(ruling, [band]) if wall.strength > 0.3 * ruling.run.strength]
    return sum(any(abs(at - left) < 0.15 * pitch for at in walls) for left, _ in columns.values()) >= len(columns) - 1


def _by_build(recognisers: Recognisers, view: MappedView, ruling: Ruling, attempts: list[_Attempt]) -> DealTable | None:
    """For headings that are cut off, covered or blurred."""
    likely = [each for each in attempts if each.line.repeats > LOOKS_LIKE_HEADINGS or len(each.headings) >= 2]
    best = max(likely, key=lambda each: (len(each.headings), each.line.promise), default=None)
    header, rows = ends.header_and_rows(ruling, best.line.down) if best else (None, ends.rows_of(ruling))
    if len(rows) < FEWEST_ROWS:
        return None
    evidence = evidence_in(view, ruling, rows)
    columns = columns_by_width(evidence, best.headings if best else [])
    if columns is None or not _stands_upright(recognisers, view, ruling, list(columns.values())):
        return None
    if best and not best.headings:
        clear = [
            word for word in best.words if word.text.isalpha() and len(word.text) > 2 and word.sureness > CLEAR_WORD
        ]
        if len(clear) >= len(columns):
            raise UnreadableError("other_table")
        numbers = sum(word.text.isdigit() for word in best.words) > len(best.words) / 2
        if numbers or _goes_on_above(ruling, best.line, columns):  # a row of a neat hand
            header, rows = None, ends.rows_of(ruling)
    return deal_table(recognisers, view, ruling, evidence, columns, header, rows)


def _refuse_mirror_image(recognisers: Recognisers, gray: Image, lines: list[HeaderLine]) -> None:
    for line in lines[:MOST_MIRRORED]:
        words = read_words(recognisers, line.picture(gray).mirrored(), LOW)
        if len(headings_among(words, line.ruling.run.pitch)) >= 3:
            raise mirror_image(gray, line.ruling)


def _lines_to_read(
    view: MappedView, ruling: Ruling, other_way: Callable[[], Ruling]
) -> Iterator[tuple[HeaderLine, int]]:
    """Each with the height at which to read it. Clear headings at the top spare the search at the other end."""
    lines = sorted(header_lines(view, ruling), key=lambda line: -line.promise)
    clear = [line for line in lines[:1] if line.promise > CLEAR_PROMISE]
    yield from ((line, LOW) for line in clear)
    lines = sorted([*lines[len(clear) :], *header_lines(view, other_way())], key=lambda line: -line.promise)
    rest = [line for line in lines[: MOST_LINES - len(clear)] if line.promise > LEAST_PROMISE]
    yield from ((line, LOW) for line in rest)
    yield from ((line, HEIGHT) for line in [*clear, *rest][:1])


def tables_in(recognisers: Recognisers, view: MappedView, ruling: Ruling, trace: Trace) -> Choice:
    gray, other_way, attempts = view.front, cache(ruling.upside_down), []
    for line, height in _lines_to_read(view, ruling, other_way):
        picture = line.picture(gray)
        words = read_words(recognisers, picture, height)
        trace.lines.append((picture, words))
        attempts.append(_Attempt(line, words, headings_among(words, ruling.run.pitch)))
        pairs = blocks_of(attempts[-1].headings, line.words, ruling.run.pitch)
        if pairs and (tables := list(_by_headings(recognisers, view, line, pairs))):
            return Choice(tables, "all")
    _refuse_mirror_image(recognisers, gray, [each.line for each in attempts])
    some = any(len({heading.role for heading in each.headings}) >= 2 for each in attempts)
    headings: HeadingsRead = "some" if some else "none"
    for turn in () if only_shows_through(view.gray, ruling) else (ruling, other_way()):
        if table := _by_build(recognisers, view, turn, [each for each in attempts if each.line.ruling is turn]):
            return Choice([table], headings)
    return Choice([], headings)
