"""Cuts prose into sentences, and those into clauses that each say one thing."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.reading.courtesy import is_courtesy
from bot.reading.terms import COURTESY, IDLE, QUOTES, Term, Terms, has, only, spelled, unmarked

_LONGEST_QUOTATION = 30
_DETAILS = IDLE | {"round", "factio", "doubt"}


@dataclass
class Clause:
    terms: list[Term]
    opener: Term | None  # the comma or the conjunction before it


@dataclass(frozen=True)
class Mood:
    """What the rest of its sentence does to a clause."""

    asked: bool
    hedged: bool  # by a condition or a "maybe"
    loose: bool  # it follows words that were not understood, and may depend on them
    requested: bool  # "could you ...?"
    labelled: bool  # the sentence is the value of a label
    last: bool = True


def sentences_of(terms: Terms) -> Iterator[list[Term]]:
    sentence: list[Term] = []
    terms = _with_quotations(terms)
    for i, term in enumerate(terms):
        sentence.append(term)
        after = terms[i + 1] if i + 1 < len(terms) else None
        if after is None or (term.text in ".!?…" and after.gap and not _abbreviates(sentence, after)):
            yield sentence
            sentence = []


def clauses_of(sentence: Terms) -> list[Clause]:
    clauses = [Clause([], None)]
    labelled = valued = numbered = False
    for i, term in enumerate(sentence):
        ahead = sentence[i + 1 : i + 6]
        terms = clauses[-1].terms
        if _parts(term, ahead, awaits_value=labelled and not valued):
            clauses.append(Clause([], term))
            labelled = valued = numbered = False
            continue
        if valued and _begins_field(term, ahead, terms[0], numbered):
            carried = [terms.pop()] if terms[-1].plays({"my", "round"}) and "field" in term.roles else []
            clauses.append(Clause(carried, term))
            labelled = valued = numbered = False
        clauses[-1].terms.append(term)
        valued = valued or (
            labelled and (not term.plays(IDLE | {"field", "name", "round", "from", "change"}))
        )
        numbered = numbered or "digits" in term.roles
        labelled = (labelled or term.plays({"field", "name", "introduce"})) and not has(
            clauses[-1].terms[:6], "action"
        )
        valued = valued and labelled
    return _with_details([clause for clause in clauses if unmarked(clause.terms)])


def _with_quotations(terms: Terms) -> Terms:
    """Words in quotation marks are a name or a mention, never an order, unless they are all there is."""
    merged, i = [], 0
    while i < len(terms):
        closers = QUOTES.get(terms[i].text, "")
        reach = range(i + 2, min(i + _LONGEST_QUOTATION, len(terms))) if closers else range(0)
        end = next((k for k in reach if terms[k].text in closers), None)
        if (
            end is None
            or (i == 0 and end == len(terms) - 1)
            or only(terms[i + 1 : end], IDLE | {"digits", "factio", "manoeuvre"})
        ):
            merged.append(terms[i])
            i += 1
        else:
            merged.append(Term(spelled(terms[i : end + 1]), terms[i].gap, "", {"quoted": ""}))
            i = end + 1
    return merged


def _abbreviates(sentence: Terms, after: Term) -> bool:
    if len(sentence) < 2 or sentence[-1].text != "." or after.plays(IDLE | COURTESY | {"field", "action"}):
        return False
    word = sentence[-2]
    return word.capital and ("abbreviation" in word.roles or (len(word.text) == 1 and word.text.isalpha()))


def _parts(term: Term, ahead: Terms, *, awaits_value: bool) -> bool:
    if term.text in (",", ";", "|", "(", ")") or (term.text in "-–—" and term.gap and not awaits_value):
        return True
    # "e" is also "è" without its accent, and "ma" also means "my".
    if (awaits_value and "is" in term.roles) or (
        "my" in term.roles and has(ahead[:1], "field", "entry", "name")
    ):
        return False
    return (
        term.plays({"and", "but", "reason"})
        and term.text not in "èéÈÉE"
        and not (term.gap in "'’" and term.gap)
    )


def _begins_field(term: Term, ahead: Terms, first: Term, numbered: bool) -> bool:
    """As in "driver Diocles chariot Fulmen tactics 2 final 6". A capital may belong to a name instead."""
    if "round" in term.roles:
        return (numbered and has(ahead[:2], "digits") and not has(ahead[:1], "mark")) or (
            numbered and has(ahead[:1], "field")
        )
    return (
        "field" in term.roles
        and bool(unmarked(ahead))
        and (not term.capital or ("field" in first.roles and first.capital))
    )


def _with_details(clauses: list[Clause]) -> list[Clause]:
    """Puts a clause that is only a round or a colour, as in "for the final, tactics 6", where it belongs."""
    kept: list[Clause] = []
    waiting: list[Term] = []
    said = [
        i
        for i, clause in enumerate(clauses)
        if not is_courtesy(clause.terms) and not only(clause.terms, IDLE)
    ]
    for i, clause in enumerate(clauses):
        terms = clause.terms
        detail = only(terms, _DETAILS) and has(terms, "round", "factio") and not has(terms, "i", "join")
        tail = kept[-1].terms[-8:] if kept else []
        if has(terms, "factio"):
            follows = has(tail, "action") or has(unmarked(tail)[-2:], "factio")
        else:
            follows = bool(kept) and (has(unmarked(tail)[-1:], "round") or said[-1:] == [i])
        # In "tactics for the quarters and semis: 2" the conjunction joins two rounds of one label.
        goes_on = (
            has(unmarked(tail)[-1:], "round")
            and has([t for t in terms if not t.plays(IDLE)][:1], "round")
            and not has(tail, "digits", "manoeuvre", "factio", "same")
        )
        if clause.opener and ((detail and follows) or goes_on) and not waiting:
            kept[-1].terms += [clause.opener, *terms]
        elif detail and not has(terms, "factio") and said and i < said[-1]:
            waiting += terms
        else:
            kept.append(Clause(waiting + terms, clause.opener))
            waiting = []
    return kept
