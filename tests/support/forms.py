"""Printed sheets of other designs than the project's own."""

import io
import itertools

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from training.pages import Form

BOX = {"last_trick_bonus": "Premia za ostatnia lewe:", "nine_exchange": "Wymiana dziewiatki:", "game_to": "Gramy do:"}


def form(
    widths=(34, 22, 17),
    number=9,
    notes=28,
    rows=20,
    row=9,
    header=5,
    razem=11,
    dark=False,
    sides=True,
    grey=0.4,
    merged=True,
    headings=("oczka", "meld.", "pkt"),
    box_top=None,
):
    canvas = Canvas(buffer := io.BytesIO(), (210 * mm, 297 * mm))
    canvas.setLineWidth(0.6)
    left = (210 - number - notes - 2 * sum(widths)) / 2
    xs = list(itertools.accumulate((left + number, *widths, *widths, notes)))
    top = 70 if box_top and box_top < 50 else 50
    ys = [top + header + row * i for i in range(rows + 1)]
    ys.append(ys[-1] + razem)

    def line(x0, y0, x1, y1):
        canvas.line(x0 * mm, (297 - y0) * mm, x1 * mm, (297 - y1) * mm)

    def text(x, y, words, size=9):
        canvas.setFont("Helvetica-Bold", size)
        canvas.drawCentredString(x * mm, (297 - y) * mm, words)

    text(60, 18, "Gra w 66", 20)
    for i, (card, value) in enumerate(zip("ATKDW9", (11, 10, 4, 3, 2, 0), strict=True)):
        for y, words in ((22, card), (28, str(value))):
            canvas.rect((left + 12 * i) * mm, (291 - y) * mm, 12 * mm, 6 * mm)
            text(left + 12 * i + 6, y + 4, words)
    canvas.setStrokeGray(grey)
    for y in (top, *ys):
        line(left, y, xs[-1], y)
    for i, x in enumerate([left, *xs]):
        if sides or left < x < xs[-1]:
            line(x, top, x, ys[-2] if merged and i in (1, 2, 5) else ys[-1])
    for i in range(rows if number else 0):
        text(left + number / 2, ys[i] + row * 0.65, str(i + 1), 8)
    text(left + number + 9, ys[-1] - razem * 0.35, "Razem", 10)
    for x in (xs[0], xs[3]):
        text(x + 6, top - 2, "Gracz:", 8)
    if dark:
        canvas.rect(left * mm, (297 - ys[0]) * mm, (xs[-1] - left) * mm, header * mm, stroke=0, fill=1)
        canvas.setFillGray(1)
    for words, (a, b) in zip((*headings, *headings, "uwagi"), itertools.pairwise(xs), strict=True):
        text((a + b) / 2, top + header / 2 + 1.1, words)
    places = {}
    if box_top:  # every answer is written on a line
        canvas.rect(left * mm, (297 - box_top - 27) * mm, (xs[-1] - left) * mm, 27 * mm)
        text(left + 24, box_top + 5, "Nasze zasady domowe", 10)
        canvas.setFont("Helvetica", 10)
        for i, (rule, label) in enumerate(BOX.items()):
            x, y = left + 4 + 95 * (i // 2), box_top + 14 + 9 * (i % 2)
            canvas.drawString(x * mm, (297 - y) * mm, label)
            x += canvas.stringWidth(label) / mm + 2
            line(x, y + 0.7, x + 22, y + 0.7)
            places[rule] = x + 2, y
    canvas.save()
    bands = list(itertools.pairwise(ys))
    return Form(buffer.getvalue(), list(itertools.pairwise(xs)), bands[:-1], bands[-1:], (top - 9, top), places)
