"""What the stages found on their way, for whoever wants to look."""

from dataclasses import dataclass, field

from sheetreader.form.headings import Word
from sheetreader.form.table import DealTable
from sheetreader.model.reading import Reading
from sheetreader.vision.perspective import Seed
from sheetreader.vision.ruling import Ruling
from sheetreader.vision.text import TextLine
from sheetreader.vision.view import View


@dataclass
class Trace:
    """The pipeline fills it in as far as it gets, also for a photo that it then refuses."""

    photo: View | None = None
    seeds: list[Seed] = field(default_factory=list)  # those that were looked at
    rulings: list[Ruling] = field(default_factory=list)
    lines: list[tuple[TextLine, list[Word]]] = field(default_factory=list)  # read in search of the headings
    table: tuple[View, DealTable] | None = None
    reading: Reading | None = None
