"""Finds the photo on which a place of a stored sheet can be seen."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PIL.Image import Image

from sheetreader.archive.archive import Archive
from sheetreader.archive.derive import checked
from sheetreader.archive.records import StoredSheet
from sheetreader.model.address import Address, CellAddress, NameAddress, RowAddress, RuleAddress, SeenAddress
from sheetreader.model.reading import Reading
from sheetreader.model.sheet import Settings, Sheet
from sheetreader.output import pictures
from sheetreader.photo.loading import Photo, load
from sheetreader.photo.pages import Page
from sheetreader.rules import corrections
from sheetreader.texts import Language


@dataclass(frozen=True)
class PlaceOnPhoto:
    page: Page
    sheet: Sheet
    reading: Reading
    address: Address


@lru_cache(4)
def photo(page: Page) -> Photo:
    return load(page, colour=True)


def has_table(stored: StoredSheet) -> bool:
    """Whether its rows have a place on a photo."""
    return stored.photo is not None and any(cell.quad for cell in stored.sheet.cells.values())


def spot(archive: Archive, stored: StoredSheet, address: Address) -> PlaceOnPhoto | None:
    """A row that was borrowed from another of the sheet's photos is shown on that one."""
    row = corrections.row_of(address)
    place = stored.places[row - 1] if row and row <= len(stored.places) else None
    if place and place.line > 0 and place.reading != stored.shown:
        lender = stored.history.photo_of(place.reading)
        with archive.transaction() as store:
            reading = store.reading(place.reading)
        assert isinstance(address, CellAddress | RowAddress | NameAddress)
        if not (reading and lender.file):
            return None
        found = PlaceOnPhoto(
            archive.page(lender), checked(reading, Settings()), reading, replace(address, row=place.line)
        )
    elif has_table(stored):
        found = PlaceOnPhoto(archive.page(stored), stored.sheet, stored.reading, address)
    else:
        return None
    shows_whole = isinstance(address, RuleAddress | SeenAddress)
    return found if shows_whole or pictures.quads_at(found.sheet, found.reading, found.address) else None


def close_up(
    archive: Archive, stored: StoredSheet, address: str, lang: Language, in_row: bool = False, wrong: bool = False
) -> Image | None:
    found = spot(archive, stored, corrections.typed_address(address))
    if found is None:
        return None
    return pictures.close_up(photo(found.page), found.sheet, found.reading, found.address, lang, in_row, wrong)
