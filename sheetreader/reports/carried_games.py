"""Games that go on from one sheet to another, in words."""

from sheetreader.league.links import Link, Links
from sheetreader.output.day_words import day_in_figures
from sheetreader.texts import Language, say


def lines(links: Links, sheet: int, lang: Language) -> list[str]:
    told = [
        f"{say(key, lang, id=link.sheet.id)}. {say('links.score', lang)} {link.score[0]}:{link.score[1]}."
        for key, link in (("links.from", links.earlier), ("links.to", links.later))
        if link
    ]
    if links.suggested:
        told.append(say("links.hint", lang, id=sheet, other=links.suggested.sheet.id))
    return told


def label(link: Link, lang: Language) -> str:
    """Such as "Kartka 3 · 14.03.2026 · Dziadek 4 : 2 Zosia", by that sheet's own sides."""
    parts = [f"{say('word.sheet', lang)} {link.sheet.id}", day_in_figures(link.sheet.date, lang)]
    if play := link.sheet.unfinished():
        parts.append(f"{play.players[0] or '?'} {play.score[0]} : {play.score[1]} {play.players[1] or '?'}")
    return " · ".join(filter(None, parts))


def answers(links: Links, lang: Language) -> tuple[tuple[str, str], ...]:
    """What the address `continues` may take, and how it reads."""
    offers = [(str(link.sheet.id), label(link, lang)) for link in links.offers]
    return (*offers, ("", say("links.none", lang)))
