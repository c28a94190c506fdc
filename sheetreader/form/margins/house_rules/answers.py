"""What one item of the house rules says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from sheetreader.form.margins.area import Area, Text
from sheetreader.form.margins.house_rules import wording
from sheetreader.form.margins.house_rules.choices import Choice, choices_in, signs_in, taken
from sheetreader.form.margins.house_rules.items import Item, Reader
from sheetreader.form.margins.house_rules.wording import Value
from sheetreader.form.margins.house_rules.written import written_number, written_word
from sheetreader.vision.ink.writing import Rect, around

# Lengths are heights of the label's capitals.
LOWEST_ANSWER = 0.55
TALLEST_PRINT = 1.45  # from a capital's top to a descender's foot
WORD_GAP = 1.6  # of handwriting
LINE_BELOW = 3.6  # to a writing line under the label
ANSWER_ROOM = 16  # after the label
LEAST_INK = 1.5  # pixels on a writing line, for each pixel of that height; less is dirt
LONGEST_STATEMENT = 40  # characters; more print than this is prose
_PARTNER = re.compile(r"\S+ ?/ ?$")  # of the answer after it, however illegible a mark has made it


class Evidence(IntEnum):
    """What an item shows, the weakest first. A cheat sheet has the same words, but no mark of a hand."""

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


def _marked(value: Value | None) -> Answer:
    return Answer(Evidence.UNREAD) if value is None else Answer(Evidence.MARKED, value)


def _letters(string: str) -> list[int]:
    """The places of the characters that are no tick box."""
    return [place for place in range(len(string)) if not wording.SIGN.match(string, place)]


def _without_units(text: Text) -> Text:
    """Without a "do" before a number, and without "pkt" and what follows it."""
    before, unit = wording.UP_TO.match(text.string), wording.UNIT.search(text.string)
    left = text.cut(before.end()) if before else text.left
    return text.between(left, text.xs[unit.start()] - 0.5 * text.phrase.size if unit else text.right)


class _Question:
    """One item, split into its label and the texts after it."""

    def __init__(self, area: Area, item: Item, read: Reader) -> None:
        self.area, self.item, self.rule, self.read = area, item, item.rule, read
        head, self.size = item.head, item.head.phrase.size
        keyword = next((k for k in wording.LABEL.finditer(head.string) if k.lastgroup == self.rule), None)
        self.keyword = head.word(*keyword.span()) if keyword else head.band(head.left - 3 * self.size, head.left)
        self.line = area.line_after(self.keyword, item.limit)
        end = self._label_end(*keyword.span()) if keyword else head.left
        self.label = head.between(head.left, end)
        self.after = [head.between(end, head.right), *map(read, sorted(item.beside, key=lambda p: p.rect.left))]

    def _label_end(self, start: int, end: int) -> float:
        """At its colon; without one, before the first answer or the writing line. The keyword is from start to end."""
        head = self.item.head
        string = wording.without_asides(head.string)
        if colon := wording.LABEL_END.search(string, start):
            return head.xs[colon.start()] + 0.25 * self.size
        patterns = wording.CHOICES[self.rule].values()
        answers = [found.start() for pattern in patterns if (found := pattern.search(string, start + 1))]
        if self.item.by_hand and not answers:  # a misread one, if anything follows the keyword
            answers = [end if self.rule in wording.NUMBERS else len(string)]
        letters = _letters(_PARTNER.sub("", string[: min(answers, default=0)]))
        ends = [head.xs[letters[-1]] + 0.5 * self.size] if letters else []
        return min([head.right, *ends, *(self.line or ())])

    def _on_line(self, blot: Rect) -> bool:
        if blot.top > self.keyword.bottom:
            return self.area.on_a_line(blot)
        return self.line is not None and self.line[0] - self.size < blot.centre < self.line[1] + self.size

    def _lined(self, blots: Sequence[Rect]) -> list[Rect]:
        """What stands on a writing line. Writing can hide a dotted one, so what adjoins it counts too."""
        lined = [blot for blot in blots if self._on_line(blot)]
        for blot in sorted(set(blots) - set(lined), reverse=True):
            if lined and blot.overlaps(around(lined).grown(round(WORD_GAP * self.size))):
                lined.append(blot)
        return sorted(lined)

    def _meant(self, yes: Value | None, label: str) -> Value | None:
        """A yes or a no, in the light of how the label is worded."""
        stated = wording.stated(self.rule, label)
        return None if stated is None or yes is None else stated == yes

    def _choices(self, texts: Sequence[Text]) -> tuple[list[Choice], bool]:
        """The printed choices, if there are several, and whether they are yes and no."""
        if self.rule not in wording.NUMBERS and len(choices := choices_in(texts, wording.YES_NO)) == 2:
            return choices, True
        choices = choices_in(texts, wording.CHOICES[self.rule])
        return choices if len(choices) > 1 else [], False

    def _taken(self, choices: Sequence[Choice]) -> Answer:
        values = taken(self.area.writing, choices, self.keyword)
        if values == []:
            return Answer(Evidence.BLANK)
        return _marked(values[0] if values and len(values) == 1 else None)

    def _chosen(self, texts: Sequence[Text]) -> Answer | None:
        choices, yes_or_no = self._choices(texts)
        if not choices:
            return None
        answer = self._taken(choices)
        if not yes_or_no or answer.value is None:
            return answer
        head, first = self.item.head, choices[0]
        label = head.between(head.left, first.rect.left) if first.text.phrase is head.phrase else head
        return _marked(self._meant(answer.value, label.string))

    def _chosen_statement(self) -> Answer | None:
        """As in "[ ] +10 oczek  [ ] bez premii"."""
        if self.rule not in wording.STATEMENTS or self.item.by_hand:
            return None
        texts, statements = [self.item.head, *self.after[1:]], wording.STATEMENTS[self.rule]
        line = " ".join(text.string for text in texts)
        if not all(pattern.search(line) for pattern in statements.values()):
            return None
        choices = choices_in(texts, statements)
        return self._taken(choices) if len(choices) == len(statements) else None

    def _checked(self) -> Answer | None:
        """A line of a checklist: a single tick box, before the label or after it."""
        head, writing = self.item.head, self.area.writing
        if not (letters := _letters(head.string)) or self.item.by_hand:
            return None
        signs = signs_in(writing, head, 0, letters[0])
        if not signs and not any(_letters(text.string) for text in self.after[1:]):
            apart = [sign for text in self.after[1:] for sign in signs_in(writing, text)]
            signs = [sign for sign in signs_in(writing, head, letters[-1] + 1) + apart if sign.framed]
        if len(signs) != 1 or not (signs[0].filled or signs[0].framed):
            return None
        said = " ".join([head.string, *(text.string for text in self.after[1:])])
        stated = wording.stated(self.rule, said)
        if stated is None and self.item.below:  # the sentence goes on in the next line
            stated = wording.stated(self.rule, f"{said} {self.read(self.item.below[0]).string}")
        if signs[0].filled:
            return _marked(stated)
        if stated is None or self.rule in wording.NUMBERS:
            return Answer(Evidence.BLANK)
        return Answer(Evidence.UNTICKED, not stated)

    def _written(self, texts: Sequence[Text], blots: Sequence[Rect]) -> Value | None:
        if self.rule in wording.NUMBERS:
            return written_number(self.area, blots, wording.NUMBERS[self.rule])
        glanced = "".join(text.string for text in texts)
        if wording.stated(self.rule, self.label.string) is None:
            return written_word(self.area, blots, wording.WRITTEN_MELD, glanced)
        return self._meant(written_word(self.area, blots, wording.WRITTEN_YES_NO, glanced), self.label.string)

    def _answer_in(self, texts: Sequence[Text]) -> Answer | None:
        """None if nothing stands there."""
        bare = [_without_units(text) for text in texts]
        blots = [blot for text in bare for blot in text.blots if blot.height > LOWEST_ANSWER * self.size]
        if lined := self._lined(blots):
            line, choices = around(lined), self._choices(texts)[0]
            drawn_by_hand = any(line.left < choice.rect.centre < line.right for choice in choices)
            return self._chosen(texts) if drawn_by_hand else _marked(self._written(bare, lined))
        if answer := self._chosen(texts) or self._checked():
            return answer
        if not blots:
            return None
        if self.item.by_hand:
            return _marked(self._written(bare, blots))
        signs = [sign for text in texts for sign in signs_in(self.area.writing, text)]
        if around(blots).height > TALLEST_PRINT * self.size:
            is_a_choice = any(sign.framed or not sign.filled for sign in signs) or any(
                "/" in text.string for text in texts
            )
            return _marked(None if is_a_choice else self._written([], blots))  # whose partner is not seen
        if sum(len(text.string) for text in (self.label, *texts)) > LONGEST_STATEMENT:
            return Answer(Evidence.PROSE)
        if signs:
            return Answer(Evidence.UNREAD)
        value = self._written(bare, blots)
        return Answer(Evidence.PROSE if value is None else Evidence.STATED, value)

    def _ban(self) -> Answer | None:
        """A remark such as "bez zamykania", which has no label and no answer."""
        said = self.item.head.string
        if self._checked() or self._chosen(self.after) or wording.LABEL_END.search(self.label.string):
            return None
        if wording.stated(self.rule, said):
            return Answer(Evidence.PROSE)
        if self.item.by_hand or self.area.on_a_line(self.keyword):
            return Answer(Evidence.MARKED, False)
        return Answer(Evidence.STATED, False) if len(said) <= LONGEST_STATEMENT else Answer(Evidence.PROSE)

    def _empty_line(self) -> Answer | None:
        """A writing line after the label, with nothing on it but perhaps the crumbs of a faint answer."""
        if self.line is None:
            return None
        above = Rect(self.line[0] + 4, self.keyword.top, self.line[1] - 4, self.keyword.bottom - 3)
        crumbs = self.area.writing.crop(self.area.writing.ink, above).sum()
        return Answer(Evidence.UNREAD if crumbs > LEAST_INK * self.size else Evidence.BLANK)

    def _bare_label(self) -> Answer:
        """Written by hand, "bez premii" is an answer. "Premia" is none, since a "nie" may have been misread."""
        if not self.item.by_hand:
            lower = round(LINE_BELOW * self.size)
            beneath = self.keyword._replace(top=self.keyword.bottom + lower // 2, bottom=self.keyword.bottom + lower)
            ruled = self.area.writing.crop(self.area.writing.rules, beneath).any(0).mean() > 0.5
            return Answer(Evidence.BLANK if ruled and not self.item.below else Evidence.PROSE)
        return _marked(False if wording.stated(self.rule, self.label.string) is False else None)

    def is_covered(self, answer: Answer) -> bool:
        """Whether something lies on the item or, if it seems blank, on the place for its answer."""
        room = ANSWER_ROOM * self.size if answer.evidence == Evidence.BLANK else 0
        worded = [text.phrase.rect for text in self.after[1:] if len(text.string) > 1]
        place = self.label.band(self.label.right, min(self.label.right + room, self.item.limit))
        return self.area.writing.is_covered(around([*self.item.head.blots, place, *worded]))

    def answer(self) -> Answer:
        if self.rule == wording.CLOSING and (banned := self._ban()):
            return banned
        own_line = self._chosen_statement() or self._answer_in(self.after)
        if own_line and own_line.evidence in (Evidence.BLANK, Evidence.UNTICKED, Evidence.MARKED):
            return own_line
        below = [self.read(phrase) for phrase in self.item.below]
        chosen = self._chosen(self.after + below)
        return chosen or own_line or self._empty_line() or self._answer_in(below) or self._bare_label()


def answer_of(area: Area, item: Item, read: Reader) -> Answer:
    question = _Question(area, item, read)
    answer = question.answer()
    return Answer(Evidence.UNREAD) if answer.evidence >= Evidence.BLANK and question.is_covered(answer) else answer
