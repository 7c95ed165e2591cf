"""Cuts prose into sentences, and those into clauses that each say one thing."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.reading.courtesy import is_courtesy
from bot.reading.terms import (
    COURTESY,
    IDLE,
    QUOTES,
    Token,
    Tokens,
    has,
    is_abbreviation,
    only,
    spelled,
    unmarked,
)

_LONGEST_QUOTATION = 30
_IN_LABELS = IDLE | {"field", "name", "round", "from", "change"}
_DETAILS = IDLE | {"round", "factio", "doubt"}


@dataclass
class Clause:
    terms: list[Token]
    opener: Token | None  # the comma or the conjunction before it


@dataclass(frozen=True)
class Mood:
    """What the rest of its sentence does to a clause."""

    asked: bool
    hedged: bool  # by a condition or a "maybe"
    loose: bool  # it follows words that were not understood, and may depend on them
    told: bool  # those words tell of what somebody said or chose
    requested: bool  # "could you ...?"
    labelled: bool  # the sentence is the value of a label
    last: bool = True

    def asks(self, terms: Tokens) -> bool:
        """Whether the clause is a question, with its mark or without."""
        inverted = bool(terms) and terms[0].roles.keys() == {"is"}
        polite = self.requested and has(terms, "change") and not has(terms, "help")
        return (self.asked or inverted or has(terms[:2], "question")) and not polite


def sentences_of(terms: Tokens) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    terms = _with_quotations(terms)
    for i, term in enumerate(terms):
        sentence.append(term)
        after = terms[i + 1] if i + 1 < len(terms) else None
        if after is None or (term.text in ".!?…" and after.gap and not _abbreviates(sentence, after)):
            yield sentence
            sentence = []


def clauses_of(sentence: Tokens) -> list[Clause]:
    clauses = [Clause([], None)]
    labelled = valued = False
    for i, term in enumerate(sentence):
        ahead, terms = sentence[i + 1 : i + 3], clauses[-1].terms
        if _parts(term, ahead, awaits_value=labelled and not valued):
            clauses.append(Clause([], term))
            labelled = valued = False
        elif valued and _begins_field(term, ahead, terms):
            carried = [terms.pop()] if terms[-1].plays({"my", "round"}) and "field" in term.roles else []
            clauses.append(Clause([*carried, term], term))
            valued = False
        else:
            terms.append(term)
            valued = valued or (labelled and not term.plays(_IN_LABELS))
            labelled = labelled or (
                term.plays({"field", "name", "introduce"}) and not has(terms[:6], "action")
            )
    return _with_details([clause for clause in clauses if unmarked(clause.terms)])


def _with_quotations(terms: Tokens) -> Tokens:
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
            merged.append(Token(spelled(terms[i : end + 1]), terms[i].gap, "", {"quoted": ""}))
            i = end + 1
    return merged


def _abbreviates(sentence: Tokens, after: Token) -> bool:
    begins_sentence = after.plays(IDLE | COURTESY | {"field", "action"})
    return (
        len(sentence) > 1
        and sentence[-1].text == "."
        and is_abbreviation(sentence[-2])
        and not begins_sentence
    )


def _parts(term: Token, ahead: Tokens, *, awaits_value: bool) -> bool:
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


def _begins_field(term: Token, ahead: Tokens, clause: Tokens) -> bool:
    """As in "driver Diocles chariot Fulmen tactics 2 final 6". A capital may belong to a name instead."""
    if "round" in term.roles:
        return has(unmarked(clause[-2:])[-1:], "digits") and has(unmarked(ahead)[:1], "digits", "field")
    listed = "field" in clause[0].roles and clause[0].capital and not has(clause[1:2], "is")
    return "field" in term.roles and bool(unmarked(ahead)) and (not term.capital or listed)


def _with_details(clauses: list[Clause]) -> list[Clause]:
    """Puts a clause that is only a round or a colour, as in "for the final, tactics 6", where it belongs."""
    kept: list[Clause] = []
    waiting: list[Token] = []
    weighty = [i for i, each in enumerate(clauses) if not (is_courtesy(each.terms) or only(each.terms, IDLE))]
    last = max(weighty, default=0)
    for i, clause in enumerate(clauses):
        terms = clause.terms
        if kept and clause.opener and not waiting and _completes(kept[-1].terms[-8:], terms, last=i == last):
            kept[-1].terms += [clause.opener, *terms]
        elif _is_detail(terms) and not has(terms, "factio") and i < last:
            waiting += terms
        else:
            kept.append(Clause(waiting + terms, clause.opener))
            waiting = []
    return kept


def _is_detail(terms: Tokens) -> bool:
    return only(terms, _DETAILS) and has(terms, "round", "factio") and not has(terms, "i", "join")


def _completes(before: Tokens, terms: Tokens, *, last: bool) -> bool:
    ending = unmarked(before)[-2:]
    if _is_detail(terms) and has(terms, "factio"):
        return has(before, "action") or has(ending, "factio")
    if _is_detail(terms):
        return last or has(ending[-1:], "round")
    # In "tactics for the quarters and semis: 2" the conjunction joins two rounds of one label.
    joins_rounds = has(ending[-1:], "round") and has([t for t in terms if not t.plays(IDLE)][:1], "round")
    return joins_rounds and not has(before, "digits", "manoeuvre", "factio", "same")
