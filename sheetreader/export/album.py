"""One HTML file with the season's standings and every photo beside its table."""

import base64

from sheetreader.errors import UnreadableError
from sheetreader.export import Season
from sheetreader.output import html
from sheetreader.output.pictures import Straightened, jpeg
from sheetreader.photo.loading import load
from sheetreader.season.stored import Stored


def to_html(season: Season) -> bytes:
    def picture(stored: Stored) -> str | None:
        try:
            view = Straightened(load(season.archive.page(stored), 1400, colour=True), stored.sheet, 40)
        except UnreadableError:
            return None
        return "data:image/jpeg;base64," + base64.b64encode(jpeg(view.picture(view.whole), 900)).decode()

    return html.render("album.html", season.lang, season=season, picture=picture, style=html.stylesheet()).encode()
