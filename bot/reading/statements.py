"""A clause that gives a number or a colour: "change my final tactics to 4", "I race for the Greens"."""

from itertools import pairwise

from bot.reading.bare import is_lone_value
from bot.reading.clauses import Mood
from bot.reading.naming import LEAD, read_introduction, read_name
from bot.reading.notes import Notes
from bot.reading.problems import Code
from bot.reading.terms import IDLE, Tokens, find, has, meanings, only, spelled
from bot.reading.values import is_numeral, numbers

_COMMANDS = ("action", "dirty", "withdraw", "cancel", "take_part", "status")
_IN_CHOICES = LEAD | {"field", "from", "doubt"}


def read_statement(terms: Tokens, tail: Tokens, mood: Mood, notes: Notes) -> bool:
    """Whether the clause gave a field. `tail` is the next clause, in which a name may go on."""
    place = find(terms, "field", "name")
    label = next(iter(meanings(terms[place : place + 5], "field")), "player" if place < len(terms) else "")
    if notes.is_name(label) and not has(terms[:place], *_COMMANDS):
        return read_name(label, terms, place, tail, mood, notes)
    if has(terms, *_COMMANDS):
        return False
    if label == "factio" or (not label and has(terms, "factio")):
        return _read_factio(terms, mood, notes)
    if label or (has(terms, "round") and _has_number(terms, notes)):
        return _read_number(label or "tactics", terms, mood, notes)
    if has(terms[:2], "introduce") and read_introduction(terms, mood, notes):
        return True
    if mood.asks(terms):
        return False
    if is_lone_value(terms) or (has(terms, "change") and has(terms, "digits") and not has(terms, "not")):
        notes.ask(Code.UNCLEAR_LINE, spelled(terms))
        return True
    if notes.words.tactics(terms) and only(terms, LEAD | {"manoeuvre"}):
        notes.doubt("tactics", terms, hint=not has(terms, "change", "i") and len(terms) < 3)
    return False


def _has_number(terms: Tokens, notes: Notes) -> bool:
    return bool(has(terms, "same") or numbers(terms) or notes.words.tactics(terms))


def _read_factio(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    known = only(terms[: find(terms, "instead")], _IN_CHOICES | {"factio", "join", "question"})
    if known and has(terms, "change") and not has(terms, "field", "join", "my") and not mood.asks(terms):
        # "I meant blue" may correct the victim of a dirty action.
        notes.retracted = True
        notes.ask(Code.UNCLEAR_LINE, spelled(terms))
        return True
    if has(terms, "change", "join") or _opens_with_label(terms):
        return _read_choice(["factio"], terms, mood, notes, known=known, valued=has(terms, "factio"))
    # A colour alone may as well be the victim of a dirty action.
    if known and has(terms, "factio") and not has(terms, "is") and not mood.asks(terms):
        if mood.hedged or has(terms, "i"):
            notes.doubt("factio", terms, hint=True)
        else:
            notes.state("factio", terms, hint=True)
            notes.strays += [spelled(terms)] * is_lone_value(terms)
    return False


def _read_number(name: str, terms: Tokens, mood: Mood, notes: Notes) -> bool:
    roles = _IN_CHOICES | {"manoeuvre", "round", "same", "question"}
    said = terms[: find(terms, "instead")]
    # In "Tactics F: 6" the letter is part of a label that is not known.
    in_label = any(b.text == ":" and is_numeral(a) for a, b in pairwise(said))
    known = not in_label and all(term.plays(roles) or is_numeral(term) for term in said)
    return _read_choice(
        notes.in_rounds(name, said), terms, mood, notes, known=known, valued=_has_number(terms, notes)
    )


def _read_choice(
    names: list[str], terms: Tokens, mood: Mood, notes: Notes, *, known: bool, valued: bool
) -> bool:
    asked = mood.asks(terms)
    anothers = mood.told and not has(terms, "i", "my", "change", "please")
    if known and valued and not (asked or anothers or mood.hedged or _is_remark(terms)):
        value = [t for t in terms if t.text not in "?¿" and (t.plays(IDLE) or not t.plays(LEAD - {"change"}))]
        for name in names:
            notes.state(name, value)
        return True
    if not mood.labelled and ((asked and mood.last) or has(terms, "not", "past")):
        return False
    if known and not valued and not mood.labelled:
        notes.wishes += [(names[0], terms)] * has(terms, "change")
        return False
    meant = has(terms, "change") or (has(terms, "field") and has(terms, "i") and valued)
    sure = mood.labelled or meant or (known and valued and not _is_remark(terms))
    if sure or _opens_with_label(terms) or (valued and has(terms, "field", "join")):
        for name in names:
            notes.doubt(name, terms, hint=not sure)
    return False


def _opens_with_label(terms: Tokens) -> bool:
    return has([term for term in terms if not term.plays(IDLE | {"name", "round"})][:1], "field")


def _is_remark(terms: Tokens) -> bool:
    """In "tactics 2 is a risk" and "from 3" the number is talked about, not chosen."""
    value = find(terms, "digits", "factio")
    if value and "from" in terms[value - 1].roles and not terms[value - 1].plays(IDLE):
        return not has(terms[value:], "to")
    return has(terms[value + 1 : value + 2], "is") and not has(terms[value:], "my")
