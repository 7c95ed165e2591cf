"""Greetings, thanks, farewells and footers, and the plain yes or no that they may surround."""

from collections.abc import Sequence

from bot.reading.terms import COURTESY, HEDGES, Term, Terms, has, only, unmarked

_ORDERS = frozenset({"action", "dirty", "withdraw", "cancel", "change", "status", "help", "last_time"})
_WARNINGS = (
    HEDGES
    | _ORDERS
    | {"but", "no", "denial", "aside", "instead", "reason", "no_more", "field", "round", "factio"}
)
_HARMLESS_MARKS = frozenset(".,!;:-–—*_\"'“”«»¡~\ufe0f")


def is_courtesy(terms: Terms) -> bool:
    """A line or a clause that is there only to be polite, with at most a name to it."""
    if is_footer(terms):
        return True
    said = unmarked(terms)
    if not said or not said[0].plays(COURTESY) or has(terms, "question"):
        return False
    rest = [term for term in said if not term.plays(COURTESY | {"addressee", "and"})]
    return len(rest) <= 4 and all(_is_name(term) for term in rest)


def is_footer(terms: Terms) -> bool:
    start = next((i for i, term in enumerate(terms[:3]) if "mark" not in term.roles), 0)
    said = terms[start : next((i for i, term in enumerate(terms) if term.text == "<"), len(terms))]
    return (
        has(said[:1], "footer")
        and len(said) <= 12
        and not has(said, *_WARNINGS - {"not"})
        and not any("not" in term.roles and term.key != "no" for term in said)
    )


def is_name(terms: Terms) -> bool:
    said = unmarked(terms)
    return 0 < len(said) <= 6 and all(map(_is_name, said)) and not has(terms, "question")


def answer_of(lines: Sequence[Terms]) -> bool | None:
    """A yes confirms secret orders, so every other word of the mail has to be known as harmless."""
    said = _without_frame(lines)
    terms = [term for line in said for term in line]
    if has(terms, "denial") and not has(terms, "doubt"):
        return False
    words = [term for term in unmarked(terms) if not term.plays(COURTESY | {"addressee"})]
    if not words or has(terms, "question"):
        return None
    if "no" in words[0].roles and not has(terms, "yes"):
        line = next(line for line in said if words[0] in line)
        after = line[line.index(words[0]) + 1 :]
        return False if not after or after[0].plays(COURTESY | {"mark", "no", "please"}) else None
    marks = "".join(term.text for term in terms if "mark" in term.roles and term.key)
    hesitant = (
        any("..." in "".join(term.text for term in line) for line in said)
        or not set(marks) <= _HARMLESS_MARKS
    )
    return True if has(words, "yes") and only(words, {"yes", "agree", "and"}) and not hesitant else None


def says_nothing(lines: Sequence[Terms]) -> bool:
    return all(is_footer(line) for line in lines if line)


def _is_name(term: Term) -> bool:
    return (
        term.capital
        and not term.plays(_WARNINGS | {"yes", "digits"})
        and (not term.roles or len(term.text) <= 3 or term.plays({"addressee"}))
    )


def _without_frame(lines: Sequence[Terms]) -> list[Terms]:
    said: list[Terms] = []
    closed = False
    for above, line in zip([[], *lines], lines, strict=False):
        if not line or is_footer(line):
            continue
        if is_courtesy(line) and (not said or not _names_after_greeting(line)):
            closed = bool(said)
        elif not (said and _signs(line, closed=closed, set_off=not above)):
            said.append(line if said else _without_greeting(line))
            closed = has(unmarked(line)[-1:], "thanks", "farewell")
    return [*said[:-1], _without_signature(said[-1])] if said else []


def _names_after_greeting(line: Terms) -> bool:
    return len(unmarked(line)) > 1 and not has(line, "thanks", "farewell")


def _signs(line: Terms, *, closed: bool, set_off: bool) -> bool:
    """A phone capitalises any line, so one word alone is a name only after a farewell or a blank line."""
    said = unmarked(line)
    if has(line, *_WARNINGS, "yes") or len(said) > 8:
        return False
    if closed:
        return (len(said) == 1 and not said[0].roles) or (
            all(t.capital or t.plays({"filler"}) for t in said) and bool(said)
        )
    return (
        is_name(line)
        and line[-1].capital
        and (len(said) > 1 or set_off or said[0].key.endswith(("us", "ia")))
    )


def _without_greeting(line: Terms) -> Terms:
    end = next((i for i, term in enumerate(line) if term.text in ",!."), 0)
    return line[end:] if is_courtesy(line[:end]) else line


def _without_signature(line: Terms) -> Terms:
    start = next((i for i, term in enumerate(line) if term.plays({"thanks", "farewell"})), len(line))
    return line[:start] if is_courtesy(line[start:]) else line
