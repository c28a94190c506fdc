"""The words of the house rules, in Polish and English, as patterns over lower-case text without accents."""

import re

Value = int | bool

BONUS, EXCHANGE, MELD = "last_trick_bonus", "nine_exchange", "meld_needs_trick"
PENALTY, GAME_TO, CLOSING = "false_call_penalty", "game_to", "closing"
OTHER = "other"  # the line for whatever the players add
PRINTED_RULES = (BONUS, EXCHANGE, MELD, PENALTY, GAME_TO)  # those that a box has a place for
NUMBERS = {PENALTY: (1, 2, 3), GAME_TO: (7, 11)}


_ALIKE = {"a": "aoq", "e": "ec", "i": "il1", "k": "kh", "l": "lt1", "m": "mn", "n": "nmu", "u": "un", "z": "zrs2"}


def _nearly(*stems: str) -> str:
    """A pattern for the stems, with letters that look alike, and in a long one an inner letter misread or lost."""
    patterns = []
    for stem in stems:
        letters = [" ?" if char == " " else f"[{_ALIKE.get(char, char)}]" for char in stem]
        slips = range(1, len(stem) - 1) if len(stem) > 5 else ()
        patterns += ["".join([*letters[:at], ".?", *letters[at + 1 :]]) for at in slips] or ["".join(letters)]
    return "|".join(patterns)


TITLE = re.compile(rf"{_nearly('domowe', 'umawiamy')}|nasze ?(zasad|regu|ustal)|^ustalenia|(house|our) ?rules")
PLAYER = re.compile(r"\W*((.?mie|.?racza?|grac.|zawodnik|player|name|nazwisko|i nazwisko) ?)+([12li]\b|[12])? ?[:.]?")
_LABELS = {
    BONUS: rf"{_nearly('premia', 'premii', 'ostatni', 'bonus')}|last ?trick",
    EXCHANGE: rf"{_nearly('wymian', 'wymien', 'zamian', 'podmian', 'dziewiat', 'exchang')}|zamieni|\bnine|swap|9 ?atu",
    MELD: rf"{_nearly('meldun', 'meldow')}|\bmeld|marriage",
    PENALTY: (
        rf"{_nearly('pomylk', 'bledne', 'falszyw', 'penalty')}"
        r"|(?<![a-z])[kh]ar[ay]|^[khrt][au][rn]a(?= ?[123])|dosc|pomyli|false"
    ),
    GAME_TO: (
        rf"{_nearly('gramy do', 'partia do')}|\bgramy ?(?=[:#\d]|$)|\bgra ?(do|:)"
        r"|parti[ae] (trwa|konczy|wygrywa)|(koniec|ugosc|cel) ?(parti|gry)|limit|do ?ilu|wygrywa|wygran"
        r"|(game|play) ?(up )?to"
        r"|\bd[o0] ?(7|11)(?!\d)|\b\w\w?a[mn]y ?d[o0](?![a-z])"
    ),
    CLOSING: rf"{_nearly('zamyka', 'mykani', 'closing')}",
    OTHER: r"\b[il1]nne|dodatkow|\bother|\buwagi|wlasne",
}
LABEL = re.compile("|".join(f"(?P<{rule}>{pattern})" for rule, pattern in _LABELS.items()))
LABEL_END = re.compile(r"[:?]")
DENIAL = re.compile(r"\b(b.z|n[il1]e|zakaz\w*|brak|no|not|without)\b|\b(b[ec][zrs2x]|nie)")
# Forms that follow a denial, after a word so short that it may be a misread one.
_BAN = re.compile(r"(^|\W)(?!do )\w{2,4}\W{0,2}\w{4}(kani[ao]|kamy)|^\W*\w{3,5}kani[ao]")
_FORBIDDEN = re.compile(rf"{_nearly('zabronion', 'zakazan', 'wykluczon', 'forbidden', 'prohibited')}|banned")
_ALLOWED = re.compile(r"\b(dozwolon|allowed)")
_DENIES = re.compile(rf"(?:{DENIAL.pattern})(?=\W*[a-z])")  # a last word denies nothing; it is a misread "nine"
DENIAL_BEFORE = re.compile(rf"(?:{DENIAL.pattern})(\w* ?(ma|wolno|mozna))? ?$")
UP_TO = re.compile(r"\W*d[o0](?= ?\d)")
_CONDITION = re.compile(  # its "nie" or "bez" denies no rule
    r"\(.*|\b(gdy|jesli|jezeli|if|when)\b.*|(bez|no|without) ?(zamkn|ogranicz|limit|restrict)\w*|zamiast.*"
)
UNIT = re.compile(r"p[kh]t|punkt|point|pts|\bdla\b")
SIGN = re.compile(
    r"[ #xv]|(?<![^ :])[yo0d](?![^ ])|(?<=7)0|(?<=11)0|0(?=7|11)"
)  # what a tick box is read as, if as anything
_ASIDE = re.compile(r"\((zwykle|np|domysl|usually)[^)]*\)?")

_AT_ONCE = (
    r"[o0a]d[ -]?[rn]a[zr2]\w?|natychmiast|zawsze|be[zr2] ?(wziecia |wzietej )?lew\w*|at ?on.e|always|immediately"
)
_AFTER_TRICK = (
    r"(dopiero |tylko )?p[o0e]? ?((pierwszej|wzie\w{1,3}|1\.?) ?)*[l1]ew\w*|(tylko )?\bz ?lewa|wymaga ?lewy"
    r"|dopiero|(gdy|jesli) [a-z ]*lew\w*|(only )?after ?(a|the|one)? ?(first )?(trick)?"
)
YES_NO: dict[Value, re.Pattern[str]] = {
    True: re.compile(r"([tf]ak|\bta[hlx]|\bt[oe]k)(?![aeiz])|\byes|\bjest\b|(?<!nie )(?<!nie)(wolno|dozwolon\w)"),
    False: re.compile(r"(?<![a-jlmp-uwz])(n[ilt1]? ?e ?(ma|wolno|dozwolon\w)?|no|brak|zabronion\w)(?![a-np-suwz])"),
}
CHOICES: dict[str, dict[Value, re.Pattern[str]]] = {
    BONUS: YES_NO,
    EXCHANGE: YES_NO,
    CLOSING: YES_NO,
    MELD: {False: re.compile(_AT_ONCE), True: re.compile(_AFTER_TRICK)},
    GAME_TO: {7: re.compile(r"7"), 11: re.compile(r"1 ?1(?!1)|(?<![a-z])[1il]{2}(?![a-z1])|(?<=[ (#])1\)?(?= ?p| *$)")},
    PENALTY: {points: re.compile(rf"(?<![1-9]){points}(?!\d)") for points in NUMBERS[PENALTY]},
}
# Choices that are each a whole statement, so that they need no label and may hold the rule's keyword.
STATEMENTS: dict[str, dict[Value, re.Pattern[str]]] = {
    BONUS: {
        True: re.compile(r"\+ ?1[0o]( ?(oczek|pkt|punktow))?|\bz ?premia|with ?bonus"),
        False: re.compile(r"b[ec][zr2] ?(prem[il1 ]{0,3}|bonusu|dodatku)|no ?bonus"),
    },
}

# What people write on a line.
WRITTEN_YES_NO: dict[str, Value] = {"tak": True, "jest": True, "wolno": True, "yes": True} | dict.fromkeys(
    ("nie", "nie ma", "nie wolno", "brak", "bez", "no"), False
)
WRITTEN_MELD: dict[str, Value] = dict.fromkeys(("od razu", "zawsze", "bez lewy", "at once"), False) | dict.fromkeys(
    ("po lewie", "po pierwszej lewie", "po wzięciu lewy", "z lewą", "after a trick"), True
)
WRITTEN_BANS = ("bez zamykania", "bez zamykania talii", "nie zamykamy", "no closing")


def without_asides(text: str) -> str:
    """With spaces in place of a hint such as "(zwykle 2)"."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def implied_by(text: str) -> str | None:
    """The rule whose choices stand here; its label may be worded in an unforeseen way."""
    for rule in (GAME_TO, MELD):
        found = [pattern.search(text) for pattern in CHOICES[rule].values()]
        if all(found) and "".join(filter(str.isdigit, text)).replace("0", "") in ("", "1", "711", "117"):
            return rule
    return None


def stated(rule: str, label: str) -> Value | None:
    """What a label asserts by itself, as in a checklist: "bez premii", "meldunek od razu", "gramy do 11"."""
    plain = _CONDITION.sub("", label)
    if rule not in (*NUMBERS, MELD):
        if (forbidden := _FORBIDDEN.search(plain)) and not _ALLOWED.search(plain):  # with both, they are its choices
            return _DENIES.search(plain[: forbidden.start() + 1]) is not None  # as in "nie jest zabronione"
        return not (_DENIES.search(plain) or (rule == CLOSING and _BAN.search(plain)))
    for text in (plain, label):
        if len(named := [value for value, pattern in CHOICES[rule].items() if pattern.search(text)]) == 1:
            denied = _DENIES.search(re.sub(_AT_ONCE, "", plain)) is not None
            return named[0] != denied if rule == MELD else named[0]
    return None
