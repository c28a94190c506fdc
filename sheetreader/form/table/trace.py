"""What the stages found on their way, for whoever wants to look."""

from dataclasses import dataclass, field

from sheetreader.form.table.deal_table import DealTable
from sheetreader.form.table.headings import Word
from sheetreader.model.reading import Reading
from sheetreader.vision.ink.words import TextLine
from sheetreader.vision.tables.perspective import Seed
from sheetreader.vision.tables.ruling import Ruling
from sheetreader.vision.view import MappedView


@dataclass
class Trace:
    """The pipeline fills it in as far as it gets, also for a photo that it then refuses."""

    photo: MappedView | None = None
    seeds: list[Seed] = field(default_factory=list)  # those that were looked at
    rulings: list[Ruling] = field(default_factory=list)
    lines: list[tuple[TextLine, list[Word]]] = field(default_factory=list)  # read in search of the headings
    table: tuple[MappedView, DealTable] | None = None
    reading: Reading | None = None
