"""What one item of the house rules says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from sheetreader.form import box_words as words
from sheetreader.form.area import Area, Text
from sheetreader.form.box_choices import choices_in, signs_in, taken
from sheetreader.form.box_items import Item, Reader
from sheetreader.form.box_words import Value
from sheetreader.recognition import lexicon
from sheetreader.vision.writing import Rect, around

TALLER_HAND = 1.45  # than the capitals of its label
SURE = 0.95  # of an answer, among those that the rule has
LEAST_FIT = 0.03  # of the likeliest text's probability; an answer that fits the ink worse is something else
LETTER_FIT = 0.3  # the same for each letter of a word
LEAST_INK = 1.5  # pixels on a writing line, for each of the capitals' height; less is dirt


class Evidence(IntEnum):
    """What an item shows, the weakest first. A cheat sheet has the same words, but never more than STATED."""

    PROSE = 0  # print that is no answer
    STATED = 1  # an answer that seems printed
    BLANK = 2  # there is a place for an answer, and it is empty
    UNTICKED = 3  # the same, where the place is a single tick box
    UNREAD = 4
    MARKED = 5


@dataclass(frozen=True)
class Answer:
    evidence: Evidence
    value: Value | None = None


def _written_word(area: Area, blots: Sequence[Rect], meanings: dict[str, Value]) -> Value | None:
    fits = lexicon.fits(lexicon.transcribe(area.recognisers, *area.alone(blots)), list(meanings))
    value = list(meanings.values())[fits.argmax()]
    share = sum(fit for fit, meant in zip(fits, meanings.values(), strict=True) if meant == value) / fits.sum()
    letters = len(list(meanings)[fits.argmax()])
    return value if fits.max() > LETTER_FIT ** (letters + 2) and share > SURE else None


def _written_number(area: Area, blots: Sequence[Rect], numbers: Sequence[int]) -> Value | None:
    fits = lexicon.number_fits(area.recognisers, *area.alone(blots), [str(number) for number in numbers])
    return numbers[fits.argmax()] if fits.max() > max(LEAST_FIT, SURE * fits.sum()) else None


class _Reading:
    """One item, split into its label and the texts after it."""

    def __init__(self, area: Area, item: Item, read: Reader) -> None:
        self.area, self.item, self.rule, self.read = area, item, item.rule, read
        head, self.size = item.head, item.head.phrase.size
        keyword = next((k for k in words.LABEL.finditer(head.string) if k.lastgroup == self.rule), None)
        self.keyword = head.word(*keyword.span()) if keyword else head.band(head.left, head.left + 2 * self.size)
        self.line = area.line_after(self.keyword, min(item.limit, area.writing.dark.shape[1]))
        end = self._label_end(keyword.start() if keyword else 0)
        self.label = head.between(head.left, end)
        self.after = [head.between(end, head.right), *map(read, sorted(item.beside, key=lambda p: p.rect.left))]
        self.by_hand = item.by_hand

    def _label_end(self, start: int) -> float:
        """At its colon; without one, at the first answer, writing line or wide gap."""
        head = self.item.head
        string = words.ASIDE.sub(lambda aside: " " * len(aside[0]), head.string)
        if colon := words.LABEL_END.search(string, start):
            return head.xs[colon.start()] + 0.25 * self.size
        patterns = words.CHOICES.get(self.rule, {}).values()
        answers = [found.start() for pattern in patterns if (found := pattern.search(string, start + 1))]
        letters = [i for i in range(min(answers, default=0)) if not words.SIGN.match(string, i)]
        ends = [head.xs[letters[-1]] + 0.5 * self.size] if letters else []
        return min([head.right, *ends, *(self.line or ())])

    def _on_line(self, blot: Rect) -> bool:
        if blot.top > self.keyword.bottom:
            return self.area.on_a_line(blot)
        return self.line is not None and self.line[0] - self.size < blot.centre < self.line[1] + self.size

    def _meant(self, yes: Value) -> Value | None:
        """A yes or a no, in the light of how the label is worded."""
        stated = words.stated(self.rule, self.label.string)
        return None if stated is None else stated == yes

    def _chosen(self, texts: Sequence[Text]) -> Answer | None:
        yes_or_no = self.rule not in words.NUMBERS and len(choices_in(texts, words.YES_NO)) == 2
        choices = choices_in(texts, words.YES_NO if yes_or_no else words.CHOICES[self.rule])
        if len(choices) < 2:
            return None
        values = taken(self.area.writing, choices, self.keyword)
        if values == []:
            return Answer(Evidence.BLANK)
        if values is None or len(values) > 1:
            return Answer(Evidence.UNREAD)
        if yes_or_no and self.rule == words.MELD:  # the label may have been cut at "od razu"
            said = self.item.head.between(self.label.left, choices[0].rect.left).string
            stated = words.stated(self.rule, said)
            return _marked(None if stated is None else stated == values[0])
        return _marked(self._meant(values[0]) if yes_or_no else values[0])

    def _checked(self, texts: Sequence[Text]) -> Answer | None:
        """A single tick box, before the label or after it."""
        head, writing = self.item.head, self.area.writing
        letters = [i for i in range(len(head.string)) if not words.SIGN.match(head.string, i)]
        signs = signs_in(writing, head, 0, letters[0]) if letters else []
        if not signs and not any(words.SIGN.sub("", text.string) for text in texts):
            signs = [sign for text in texts for sign in signs_in(writing, text) if sign.framed]
        if not signs and letters:
            signs = [sign for sign in signs_in(writing, head, letters[-1] + 1) if sign.framed]
        if len(signs) != 1 or not (signs[0].filled or signs[0].framed):
            return None
        said = " ".join([head.string, *(self.read(phrase).string for phrase in self.item.beside)])
        stated = words.stated(self.rule, said)
        if stated is None:
            stated = words.stated(self.rule, " ".join([said, *(self.read(p).string for p in self.item.below[:1])]))
        if signs[0].filled:
            return _marked(stated)
        if stated is None or self.rule in words.NUMBERS:
            return Answer(Evidence.BLANK)
        return Answer(Evidence.UNTICKED, not stated)

    def _written(self, texts: Sequence[Text], blots: Sequence[Rect]) -> Value | None:
        if self.rule in words.NUMBERS:
            return _written_number(self.area, blots, words.NUMBERS[self.rule])
        meanings = words.WRITTEN_YES_NO | (words.WRITTEN_MELD if self.rule == words.MELD else {})
        said = re.sub(r"[^a-z0-9]", "", "".join(text.string for text in texts))
        plainly = [word for word in meanings if lexicon.plain(word) == said]
        if self.rule == words.MELD and words.stated(self.rule, self.label.string) is None:
            return (
                meanings[plainly[0]]
                if set(plainly) & set(words.WRITTEN_MELD)
                else (_written_word(self.area, blots, words.WRITTEN_MELD))
            )
        yes = meanings[plainly[0]] if plainly else _written_word(self.area, blots, words.WRITTEN_YES_NO)
        return None if yes is None else self._meant(yes)

    def _answer_in(self, texts: Sequence[Text]) -> Answer | None:
        bare = [_without_units(text) for text in texts]
        blots = [blot for text in bare for blot in text.blots if blot.height > 0.55 * self.size]
        if lined := [blot for blot in blots if self._on_line(blot)]:
            chosen = self._chosen(texts)
            if chosen and (chosen.evidence == Evidence.MARKED or any("/" in text.string for text in texts)):
                return chosen
            return _marked(self._written(bare, lined))
        if answer := self._chosen(texts) or self._checked(texts):
            return answer
        if not blots:
            return None
        by_hand = self.by_hand or around(blots).height > TALLER_HAND * self.size
        if not by_hand and sum(len(text.string) for text in bare) > 20:
            return Answer(Evidence.PROSE)
        value = self._written(bare, blots)
        if by_hand or any(signs_in(self.area.writing, text) for text in texts):
            return _marked(value) if by_hand else Answer(Evidence.UNREAD)
        return Answer(Evidence.PROSE if value is None else Evidence.STATED, value)

    def _ban(self) -> Answer | None:
        """A remark such as "bez zamykania", which has no label and no answer."""
        if words.stated(self.rule, self.item.head.string) or self._checked(self.after) or self._chosen(self.after):
            return None
        if self.by_hand or self.area.on_a_line(self.keyword):
            return Answer(Evidence.MARKED, False)
        return Answer(Evidence.STATED if len(self.item.head.string) < 25 else Evidence.PROSE, False)

    def _empty_line(self) -> Answer | None:
        """A writing line after the label, with nothing on it but perhaps the crumbs of a faint answer."""
        if self.line is None:
            return None
        above = self.keyword._replace(left=self.line[0] + 4, right=self.line[1] - 4)
        crumbs = self.area.writing.crop(self.area.writing.ink, above._replace(bottom=above.bottom - 3)).sum()
        return Answer(Evidence.UNREAD if crumbs > LEAST_INK * self.size else Evidence.BLANK)

    def answer(self) -> Answer:
        if self.rule == words.CLOSING and (banned := self._ban()):
            return banned
        own_line = self._answer_in(self.after)
        if own_line and own_line.evidence not in (Evidence.PROSE, Evidence.STATED, Evidence.UNREAD):
            return own_line
        if own_line is None and (empty := self._empty_line()):
            return empty
        below = [self.read(phrase) for phrase in self.item.below]
        if below and (chosen := self._chosen(self.after + below)):
            return chosen
        if answer := own_line or (self._answer_in(below) if below else None):
            return answer
        if words.LABEL_END.search(self.label.string):
            return Answer(Evidence.BLANK)
        stated = words.stated(self.rule, self.label.string)
        return _marked(stated) if self.by_hand else Answer(Evidence.PROSE)


def _marked(value: Value | None) -> Answer:
    return Answer(Evidence.UNREAD) if value is None else Answer(Evidence.MARKED, value)


def _without_units(text: Text) -> Text:
    """Without a "do" before a number, and without "pkt" and what follows it."""
    before, unit = re.match(r"\W*d[o0]\b", text.string), words.UNIT.search(text.string)
    left = text.cut(before.end()) if before else text.left
    if unit is None:
        return text.between(left, text.right)
    return text.between(left, text.xs[unit.start()] - 0.5 * text.phrase.size)


def bans_closing(area: Area, remark: Sequence[Rect]) -> bool:
    """For handwriting that the print recogniser could not spell."""
    return _written_word(area, remark, dict.fromkeys(words.WRITTEN_BANS, True)) is not None


def answer_of(area: Area, item: Item, read: Reader) -> Answer:
    return _Reading(area, item, read).answer()
