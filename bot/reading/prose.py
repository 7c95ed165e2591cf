"""Orders in plain sentences. A clause counts only when every word of it is accounted for."""

from dataclasses import replace

from bot.reading.clauses import Mood, clauses_of, sentences_of
from bot.reading.commands import read_command
from bot.reading.courtesy import is_courtesy
from bot.reading.notes import Notes
from bot.reading.statements import read_statement
from bot.reading.terms import HEDGES, IDLE, Token, Tokens, has, only

_LONGEST_CLAUSE = 60
_EMPTY = IDLE | {"yes", "no", "agree", "addressee"}


def read_prose(terms: Tokens, notes: Notes, above: Tokens, *, labelled: bool = False) -> bool:
    """Whether the last clause was understood. `above` is an unfinished line that was not."""
    understood = True
    for sentence in sentences_of(terms):
        understood = _read_sentence(sentence, notes, above, labelled)
        above = []
    return understood


def _read_sentence(sentence: Tokens, notes: Notes, above: Tokens, labelled: bool) -> bool:
    clauses = clauses_of(sentence)
    notes.retracted |= has(sentence, "retract")
    # "But only if they are in my race." is a condition on the sentence before it.
    opening = [term for term in sentence[:6] if not term.plays(IDLE | {"but"})][:1]
    notes.retracted |= has(opening, "if") and len(clauses) == 1 and not has(sentence, "question")
    formal = any(term.text == ":" for term in sentence[1:4])
    mood = Mood(
        asked=any(term.text in "?¿" for term in sentence),
        hedged=has(above, "doubt", "question")
        or any(has(c.terms, "doubt") for c in clauses if not _is_reason(c.opener)),
        loose=bool(above) and (not formal or has(above, *HEDGES)),
        told=_tells(above),
        requested=has(sentence, "request"),
        labelled=labelled,
    )
    understood = True
    for i, clause in enumerate(clauses):
        terms = clause.terms
        if i and only(terms, {"not", "no", "mark"}):
            notes.retracted = True
        empty = is_courtesy(terms) or (only(terms, _EMPTY) and not has(terms, "is"))
        if empty or (_is_reason(clause.opener) and not has(terms, "action", "withdraw")):
            continue
        if len(terms) > _LONGEST_CLAUSE:
            terms = terms[:_LONGEST_CLAUSE]
            mood = replace(mood, hedged=True)
        after = clauses[i + 1] if i + 1 < len(clauses) else None
        tail = (
            after.terms
            if after and after.opener and not after.opener.plays({"field", "round", "reason"})
            else []
        )
        here = replace(mood, loose=mood.loose or _is_reason(clause.opener), last=after is None)
        understood = read_statement(terms, tail, here, notes) or read_command(terms, here, notes)
        # In "they cheat and sabotage the reds", the second verb has the subject of the first.
        mood = replace(mood, loose=not understood, told=not understood and _tells(terms))
    return understood


def _tells(terms: Tokens) -> bool:
    return has(terms, "past") or (has(terms, "field") and has(terms, "digits") and not has(terms, "not"))


def _is_reason(opener: Token | None) -> bool:
    return opener is not None and "reason" in opener.roles
