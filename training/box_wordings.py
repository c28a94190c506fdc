"""How the house rules and a cheat sheet may be worded, by language and rule, for training/boxes.py."""

Value = int | bool

TITLES = {
    "pl": ("Nasze zasady domowe", "NASZE ZASADY DOMOWE", "Zasady domowe", "Nasze zasady domowe (ustalcie przed grą)"),
    "en": ("Our house rules", "House rules"),
}
LABELS = {
    "pl": {
        "last_trick_bonus": ("Premia za ostatnią lewę", "Ostatnia lewa +10", "10 oczek za ostatnią lewę",
                             "Premia (10 oczek)", "Czy ostatnia lewa daje premię"),
        "nine_exchange": ("Wymiana atutowej dziewiątki", "Wymiana 9 atu", "Dziewiątkę atu wolno wymienić",
                          "Zamiana dziewiątki", "Podmiana 9 atutowej"),
        "meld_needs_trick": ("Meldunek liczy się", "Kiedy liczy się meldunek", "Meldunki liczymy", "Meldunek ważny"),
        "false_call_penalty": ("Kara za pomyłkę przy „dość”", "Błędne „dość” kosztuje", "Pomyłka przy „dość”",
                               "Kara za fałszywe „dość”", "Za złe „dość” rywal dostaje"),
        "game_to": ("Gramy do", "Partia do", "Gra do", "Do ilu punktów gramy", "Koniec partii przy", "Długość partii",
                    "Limit punktów", "Partię gramy do"),
        "closing": ("Inne", "Inne ustalenia", "Dodatkowe zasady"),
    },
    "en": {
        "last_trick_bonus": ("Bonus for the last trick", "Last trick +10"),
        "nine_exchange": ("Exchange of the trump nine", "Swapping the nine"),
        "meld_needs_trick": ("Meld counts", "A marriage counts"),
        "false_call_penalty": ("Penalty for a false call", "A false call costs"),
        "game_to": ("Game to", "We play to"),
        "closing": ("Other",),
    },
}  # fmt: skip
_PENALTIES: tuple[dict[str, Value], ...] = ({"1": 1, "2": 2, "3": 3}, {"1 pkt": 1, "2 pkt": 2, "3 pkt": 3})
_YES_NO: tuple[dict[str, Value], ...] = ({"tak": True, "nie": False}, {"TAK": True, "NIE": False})
CHOICES: dict[str, dict[str, tuple[dict[str, Value], ...]]] = {  # the first wording is also what people write
    "pl": {
        "last_trick_bonus": _YES_NO,
        "nine_exchange": _YES_NO,
        "meld_needs_trick": (
            {"od razu": False, "po lewie": True},
            {"od razu": False, "po 1. lewie": True},
            {"zawsze": False, "po wzięciu lewy": True},
        ),
        "false_call_penalty": _PENALTIES,
        "game_to": ({"7": 7, "11": 11}, {"7": 7, "11 pkt": 11}, {"7 pkt": 7, "11 pkt": 11}, {"7": 7, "11 punktów": 11}),
    },
    "en": {
        "last_trick_bonus": ({"yes": True, "no": False},),
        "nine_exchange": ({"yes": True, "no": False},),
        "meld_needs_trick": ({"at once": False, "after a trick": True},),
        "false_call_penalty": _PENALTIES[:1],
        "game_to": ({"7": 7, "11": 11},),
    },
}
CHECKS: dict[str, dict[str, dict[str, Value]]] = {  # a line of a checklist, and what its tick means
    "pl": {
        "last_trick_bonus": {"10 oczek premii za ostatnią lewę": True, "Premia za ostatnią lewę": True,
                             "gramy bez premii za ostatnią lewę": False},
        "nine_exchange": {"wolno wymienić atutową dziewiątkę": True, "Wymiana dziewiątki atu": True,
                          "nie wymieniamy dziewiątki": False},
        "meld_needs_trick": {"meldunek liczy się dopiero po wzięciu lewy": True, "Meldunek liczy się od razu": False,
                             "meldunek ważny także bez lewy": False},
    },
    "en": {
        "last_trick_bonus": {"Bonus for the last trick": True},
        "nine_exchange": {"The nine may be exchanged": True},
        "meld_needs_trick": {"A meld counts at once": False},
    },
}  # fmt: skip
REMARKS: dict[str, dict[str, dict[Value, tuple[str, ...]]]] = {  # rules that are written wholly by hand
    "pl": {
        "last_trick_bonus": {True: ("premia tak",), False: ("bez premii", "premia nie")},
        "nine_exchange": {True: ("wymiana tak",), False: ("bez wymiany",)},
        "meld_needs_trick": {True: ("meldunek po lewie",), False: ("meldunek od razu",)},
        "false_call_penalty": {points: (f"kara {points}", f"kara {points} pkt") for points in (1, 2, 3)},
        "game_to": {goal: (f"gramy do {goal}", f"do {goal}", f"partia do {goal} pkt") for goal in (7, 11)},
        "closing": {False: ("bez zamykania", "nie zamykamy")},
    },
    "en": {
        "last_trick_bonus": {True: ("bonus yes",), False: ("no bonus",)},
        "nine_exchange": {True: ("nine yes",), False: ("no nine",)},
        "meld_needs_trick": {True: ("meld after a trick",), False: ("meld at once",)},
        "false_call_penalty": {points: (f"penalty {points}",) for points in (1, 2, 3)},
        "game_to": {goal: (f"game to {goal}",) for goal in (7, 11)},
        "closing": {False: ("no closing",)},
    },
}
CHEAT_SHEET = {
    "pl": (
        "Ostatnia lewa: +10 oczek premii", "Meldunek: 20, w atu 40", "Pomyłka przy „dość”: 2 pkt", "Gra do 7 punktów",
        "Partia do 7 albo 11 pkt", "Zamknięcie talii: kto nie zbierze 66, traci", "Kara za błędne „dość”: 3",
        "Meldunek liczy się po wzięciu lewy", "A 11 · 10 10 · K 4 · D 3 · W 2 · 9 0", "Dziewiątka atu: wolno wymienić",
    ),
    "en": (
        "The last trick: 10 more", "Meld: 20, in trumps 40", "A false call: 2 pkt", "Game to 7 points",
        "Closing: reach 66 or lose", "A 11 · 10 10 · K 4 · Q 3 · J 2 · 9 0",
    ),
}  # fmt: skip
