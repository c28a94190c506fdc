"""Plays deals of 66 card by card, with players who are careless in every way that the rules foresee."""

import random
from dataclasses import dataclass, field

from sheetreader.model.reading import SUITS
from sheetreader.model.sheet import HouseRules

Card = tuple[str, int]  # its suit and its value, which also ranks it
NINE, QUEEN, KING = 0, 3, 4


@dataclass
class Played:
    trump: str
    tricks: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))
    melds: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))
    bonus_to: int | None = None
    closer: int | None = None
    points: tuple[int, int] = (0, 0)
    ending: str = "tie"


class _Table:
    def __init__(self, rng: random.Random, rules: HouseRules) -> None:
        self.rng, self.rules = rng, rules
        cards = [(suit, value) for suit in SUITS for value in (0, 2, 3, 4, 10, 11)]
        rng.shuffle(cards)
        self.hands, self.stock = (cards[:6], cards[6:12]), cards[12:]
        self.deal, self.leader = Played(self.stock[0][0]), rng.randrange(2)
        self.at_closing = (0, 0)  # the closer's opponent then: count and tricks

    def count(self, player: int) -> int:
        deal = self.deal
        melds_count = deal.tricks[player] or self.rules.meld_needs_trick is False
        return sum(deal.tricks[player]) + sum(deal.melds[player]) * bool(melds_count) + 10 * (deal.bonus_to == player)

    def end(self, winner: int, points: int, ending: str) -> Played:
        self.deal.points, self.deal.ending = ((points, 0), (0, points))[winner], ending
        return self.deal

    def closer_fails(self, closer: int) -> Played:
        return self.end(1 - closer, 2 if self.at_closing[1] else 3, "failed_closing")

    def win(self, winner: int) -> Played:
        if self.deal.closer == 1 - winner:
            return self.closer_fails(1 - winner)
        count, tricks = self.count(1 - winner), len(self.deal.tricks[1 - winner])
        if self.deal.closer == winner and self.rng.random() < 0.5:
            count, tricks = self.at_closing
        return self.end(winner, 3 if not tricks else 2 if count < 33 else 1, "won")

    def lead(self) -> Card:
        rng, deal, hand = self.rng, self.deal, self.hands[self.leader]
        if self.stock and deal.closer is None:
            if self.rules.nine_exchange and (deal.trump, NINE) in hand and deal.tricks[self.leader]:
                hand[hand.index((deal.trump, NINE))], self.stock[0] = self.stock[0], (deal.trump, NINE)
            if self.rules.closing is not False and rng.random() < (0.15 if self.count(self.leader) > 35 else 0.01):
                deal.closer, other = self.leader, 1 - self.leader
                self.at_closing = self.count(other), len(deal.tricks[other])
        pairs = [suit for suit in SUITS if (suit, KING) in hand and (suit, QUEEN) in hand]
        if pairs:
            deal.melds[self.leader].append(40 if pairs[0] == deal.trump else 20)
            return pairs[0], QUEEN
        return rng.choice(hand)

    def follow(self, led: Card) -> Card:
        hand = self.hands[1 - self.leader]
        if self.stock and self.deal.closer is None:
            return self.rng.choice(hand)
        same = [card for card in hand if card[0] == led[0]]
        trumps = [card for card in hand if card[0] == self.deal.trump]
        return self.rng.choice([card for card in same if card > led] or same or trumps or hand)

    def call(self) -> Played | None:
        """The leader may say "dość": rightly, late or falsely."""
        if self.count(self.leader) >= 66 and self.rng.random() < 0.9:
            return self.win(self.leader)
        if max(self.count(0), self.count(1)) < 66 and self.count(self.leader) > 55 and self.rng.random() < 0.04:
            return self.end(1 - self.leader, self.rules.false_call_penalty, "false_call")
        return None

    def play(self) -> Played:
        deal = self.deal
        while self.hands[0]:
            led = self.lead()
            if ended := self.call():
                return ended
            answer = self.follow(led)
            self.hands[self.leader].remove(led)
            self.hands[1 - self.leader].remove(answer)
            self.leader ^= answer > led if answer[0] == led[0] else answer[0] == deal.trump
            deal.tricks[self.leader].append(led[1] + answer[1])
            if self.stock and deal.closer is None:
                self.hands[self.leader].append(self.stock.pop())
                self.hands[1 - self.leader].append(self.stock.pop())
            if not self.hands[0] and deal.closer is None and self.rules.last_trick_bonus:
                deal.bonus_to = self.leader
            if ended := self.call():
                return ended
        if winners := [player for player in (self.leader, 1 - self.leader) if self.count(player) >= 66]:
            return self.win(winners[0])
        return deal if deal.closer is None else self.closer_fails(deal.closer)


def play(rng: random.Random, rules: HouseRules) -> Played:
    return _Table(rng, rules).play()


def written(deal: Played, lists: bool = False, with_bonus: bool = True) -> list[str]:
    """The row's six cells."""
    cells = []
    for player in (0, 1):
        tricks = deal.tricks[player] + [10] * (with_bonus and deal.bonus_to == player)
        oczka = "+".join(map(str, tricks)) if lists and tricks else str(sum(tricks))
        cells += [oczka, "+".join(map(str, deal.melds[player])), str(deal.points[player] or "")]
    return cells
