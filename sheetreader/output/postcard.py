"""A sheet's result as one picture, to send to the family. Lengths are pixels."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from sheetreader.output.fonts import write_fitted

WIDTH, MARGIN, BANNER = 1080, 60, 170
HIGHEST_PHOTO = 1100
GREEN, GOLD, INK, QUIET, PAPER = "#17553b", "#f3cf6b", "#1e2420", "#505a54", "#f7f4ec"
SIDES = 0.29 * WIDTH, 0.71 * WIDTH  # the middles of the players' columns


class ScoreLine(NamedTuple):
    names: tuple[str, str]
    score: tuple[int, int]
    winner: int | None
    remark: str


def postcard(title: str, day: str, lines: Sequence[ScoreLine], footer: str, photo: Image.Image | None) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, BANNER + 400 * (len(lines) + 1) + HIGHEST_PHOTO), PAPER)
    draw, middle, room = ImageDraw.Draw(picture), WIDTH / 2, WIDTH - 2 * MARGIN
    draw.rectangle((0, 0, WIDTH, BANNER), GREEN)
    write_fitted(draw, (middle, 62 if day else BANNER / 2), title, 64, "white", room)
    write_fitted(draw, (middle, 126), day, 40, GOLD, room)
    top, names = BANNER + 20, None
    for line in lines:
        if line.names != names:
            names, top = line.names, top + 110
            for x, name in zip(SIDES, names, strict=True):
                write_fitted(draw, (x, top - 50), name, 72, GREEN, 0.39 * WIDTH)
        for side, x in enumerate(SIDES):
            if side == line.winner:
                draw.ellipse((x - 72, top + 8, x + 72, top + 152), GOLD)
            write_fitted(draw, (x, top + 78), str(line.score[side]), 116, INK, 130)
        write_fitted(draw, (middle, top + 74), ":", 116, QUIET, room)
        write_fitted(draw, (middle, top + 180), line.remark, 36, QUIET, room)
        top += 215 if line.remark else 165
    write_fitted(draw, (middle, top + 40), footer, 42, GREEN, room)
    top += 100
    if photo:
        photo.thumbnail((room, HIGHEST_PHOTO))
        picture.paste(photo, ((WIDTH - photo.width) // 2, top))
        top += photo.height + MARGIN
    return picture.crop((0, 0, WIDTH, top))
