"""The value of one field, from the terms that stand for it."""

from enum import Enum, auto
from itertools import pairwise

from bot.reading.problems import Code, problem
from bot.reading.terms import (
    HEDGES,
    IDLE,
    QUOTES,
    Token,
    Tokens,
    find,
    has,
    meanings,
    only,
    spelled,
    unmarked,
)
from bot.reading.words import Words
from bot.rules.names import name_problem
from bot.rules.rulebook import Field, FieldKind, Problem, Rulebook


class Pointer(Enum):
    SAME = auto()  # as in the rounds before the final


Value = str | int | Problem | Pointer

ROMAN = {
    numeral: n for n, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"], 1)
}
_LETTERS = {letter: n for n, letter in enumerate("abcdefgh", 1)}
_AROUND = IDLE | {"field", "round", "thanks", "change", "join", "digits"}
_POINTERS = frozenset({"same", "last_time", "none", "unchanged"})
_ARROWS = ("- >", "= >", "- - >", "→")
_BLANKS = frozenset("-–—_.…*()")
_WRAPPERS = QUOTES | {"*": "*", "_": "_", "`": "`"}


def value_of(field: Field, terms: Tokens, rulebook: Rulebook, words: Words) -> Value | None:
    """None where the writer left the field blank, or as it was."""
    said = unmarked(terms)
    if all("unchanged" in term.roles or term.text in _BLANKS for term in terms):
        return None
    if field.in_final_for and said and only(said, {"none"}):
        return None
    unclear = problem(Code.UNCLEAR_VALUE, field.name, spelled(terms))
    if field.kind is FieldKind.NAME:
        return _name(field, terms) or unclear
    terms = _new_value(terms)
    if field.kind is FieldKind.FACTIO:
        return _factio(field, terms, rulebook, words) or unclear
    if field.in_final_for and has(terms, "same") and only(terms, _AROUND - {"digits"} | {"same"}):
        return Pointer.SAME
    return _number(field, terms, words) or unclear


def numbers(terms: Tokens) -> set[int]:
    """A letter, a numeral or a word such as "one" is a number only where it cannot be an ordinary word."""
    found = set()
    for i, term in enumerate(terms):
        after = terms[i + 1] if i + 1 < len(terms) else None
        alone = after is None or after.plays({"mark", "please"})
        if "digits" in term.roles:
            found.add(int(term.key) if len(term.key) < 9 else 10**9)
        elif (
            "number" in term.roles
            and (alone or not term.plays(IDLE))
            and not (i and _describes(terms[i - 1]))
        ):
            found.add(int(term.roles["number"]))
        elif (term.key in ROMAN or term.key in _LETTERS) and (alone or not term.plays(IDLE)):
            found.add(ROMAN.get(term.key) or _LETTERS[term.key])
    return found


def is_numeral(term: Token) -> bool:
    return term.plays({"digits", "number"}) or term.key in ROMAN or term.key in _LETTERS


def _describes(term: Token) -> bool:
    """As in "the steady one"."""
    return not term.plays(_AROUND | {"doubt", "from"})


def _name(field: Field, terms: Tokens) -> Value | None:
    typed = spelled(terms)
    name = typed.rstrip(",; ")
    if name[-1:] == "." and name[-2:-1] in _WRAPPERS.get(name[0], "\0"):
        name = name[:-1]
    for _ in range(4):
        if (
            len(name) > 2
            and name[-1] in _WRAPPERS.get(name[0], "")
            and name[0] not in name[1:-1].strip(name[0])
        ):
            name = name[1:-1].strip()
    if len(name) >= len(typed.rstrip(",; ")) and _is_remark(terms):
        return None
    return name_problem(field.name, name) or name


def _is_remark(terms: Tokens) -> bool:
    """Such as "the same", "not sure yet" or "Diocles (not Pontius)"."""
    if has(terms, *_POINTERS, "doubt") and only(terms, IDLE | _POINTERS | {"doubt"}):
        return has(terms, *_POINTERS) or len(unmarked(terms)) == 1 or not terms[-1].capital
    if any(
        term.plays({"instead", "last_time", "retract"}) or term.key in _ARROWS
        for term in terms[1:]
        if not term.capital
    ):
        return True
    if terms[-1].plays({"please"}) and not terms[-1].capital:
        return True
    return any(a.text in ",(" and b.plays(HEDGES | {"change"}) and not b.capital for a, b in pairwise(terms))


def _new_value(terms: Tokens) -> Tokens:
    """Without the old value and the reason, as in "from 3 to 4" and "4 (was 3)"."""
    terms = terms[: find(terms, "instead", "reason")]
    old = find(terms, "not", "past")
    rest = unmarked(terms[old + 1 :])
    if (
        0 < old < len(terms)
        and "mark" in terms[old - 1].roles
        and len(rest) == 1
        and has(rest, "digits", "factio")
    ):
        return terms[: old - 1]
    start = find(terms, "from")
    for i, term in enumerate(terms):
        if "to" in term.roles and (
            not term.key[0].isalpha() or has(terms[max(start + 1, i - 3) : i], "digits", "factio")
        ):
            return terms[i + 1 :]
    return terms


def _statement(terms: Tokens) -> Tokens:
    """Without a comment that a mark sets off, as in "green, as my father before me"."""
    first = next(
        (i for i, term in enumerate(terms) if "factio" in term.roles or is_numeral(term)), len(terms)
    )
    return terms[: first + find(terms[first:], "mark")]


def _factio(field: Field, terms: Tokens, rulebook: Rulebook, words: Words) -> Value | None:
    if not has(terms, "factio"):
        terms = [words.respelt(term, "factio", "colour") for term in terms[:12]] + list(terms[12:])
    colours = meanings(terms, "factio")
    if len(colours) > 1:
        return problem(Code.TWO_FACTIONES, field.name, spelled(terms))
    if not colours or has(terms, *HEDGES, "colour") or not only(_statement(terms), _AROUND | {"factio"}):
        return None
    return (
        colours[0]
        if colours[0] in rulebook.factiones
        else problem(Code.FACTIO_NOT_RACING, field.name, colours[0])
    )


def _number(field: Field, terms: Tokens, words: Words) -> Value | None:
    typed = spelled(terms)
    if [term.key for term in terms[1:3]] == ["/", str(field.highest)] and field.kind is FieldKind.RATING:
        terms = [terms[0], *terms[3:]]
    given = numbers(terms)
    if field.kind is FieldKind.RATING:
        described: set[int] = set()
        if not has(terms, "digits", "number"):
            return None
    else:
        terms = [words.respelt(term, "manoeuvre") for term in terms[:20]] + list(terms[20:])
        described = words.tactics(terms)
    if len(given | described) > 1:
        return problem(Code.TACTICS_DISAGREE, field.name, typed) if field.kind is FieldKind.TACTICS else None
    strange = [
        t
        for t in (_statement(terms) if given else terms)
        if not (t.plays(_AROUND | {"manoeuvre"}) or is_numeral(t))
    ]
    if (
        not given | described
        or has(terms, *HEDGES)
        or len(strange) > (2 if given and described else len(described))
    ):
        return None
    (number,) = given | described
    if not 1 <= number <= field.highest or typed.startswith(f"-{number}"):
        return problem(Code.OUT_OF_RANGE, field.name, typed)
    return number
