"""One HTML file with the league table and every photo beside its checked table."""

import base64
from dataclasses import replace

from sheetreader.archive.records import StoredSheet
from sheetreader.errors import UnreadableError
from sheetreader.export import Export
from sheetreader.league import days
from sheetreader.model.sheet import Sheet
from sheetreader.output import html
from sheetreader.output.pictures import Straightened, jpeg
from sheetreader.photo.loading import load
from sheetreader.reports.chart import chart

PHOTO_SIDE, ROW_HEIGHT, PICTURE_WIDTH = 1400, 40, 900  # pixels


def to_html(export: Export) -> bytes:
    def picture(stored: StoredSheet) -> str | None:
        try:
            view = Straightened(load(export.archive.page(stored), PHOTO_SIDE, colour=True), stored.sheet, ROW_HEIGHT)
        except UnreadableError:
            return None
        return "data:image/jpeg;base64," + base64.b64encode(jpeg(view.picture(view.whole), PICTURE_WIDTH)).decode()

    def as_counted(sheet: Sheet) -> Sheet:
        if export.counting == "written":
            return sheet
        rows = tuple(replace(row, points=row.points_by_rules) for row in sheet.rows)
        return replace(sheet, games=sheet.games_by_rules, rows=rows)

    return html.render(
        "album.html",
        export.lang,
        league=export,
        evenings=days.evenings(export.counted),
        picture=picture,
        as_counted=as_counted,
        chart=chart,
        style=html.stylesheet(),
    ).encode()
