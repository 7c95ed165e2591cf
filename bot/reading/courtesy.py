"""Greetings, thanks, farewells and footers, and the plain yes or no that they may surround."""

from collections.abc import Sequence

from bot.mailtext.phrases import plain
from bot.reading.terms import COURTESY, HEDGES, Token, Tokens, find, has, only, unmarked

_ORDERS = frozenset({"action", "dirty", "withdraw", "cancel", "change", "status", "help", "last_time"})
_WARNINGS = (
    HEDGES
    | _ORDERS
    | {"but", "no", "denial", "aside", "instead", "reason", "no_more", "field", "round", "factio"}
)
_ROMAN_ENDINGS = ("us", "ia", "na", "la", "er", "or", "ix", "io")
_HARMLESS_MARKS = frozenset(".,!;:-–—*_\"'“”«»¡~\ufe0f")


def is_courtesy(terms: Tokens) -> bool:
    """A line or a clause that is there only to be polite, with at most a name to it."""
    if is_footer(terms):
        return True
    said = unmarked(terms)
    if not said or not said[0].plays(COURTESY) or has(terms, "question"):
        return False
    rest = [term for term in said if not term.plays(COURTESY | {"addressee", "and"})]
    return len(rest) <= 4 and all(_is_name(term) for term in rest)


def is_footer(terms: Tokens) -> bool:
    """Such as "Sent from my phone", with perhaps a link to the app."""
    link = next((i for i, term in enumerate(terms[:20]) if term.text == "<"), 20)
    said = unmarked(terms[:link])
    linked = len(terms) <= link or terms[-1].text == ">"
    return has(said[:1], "footer") and linked and not has(terms[:link], *_WARNINGS)


def is_name(terms: Tokens) -> bool:
    said = unmarked(terms)
    return 0 < len(said) <= 6 and all(map(_is_name, said)) and not has(terms, "question")


def answer_of(lines: Sequence[Tokens], writer: str) -> bool | None:
    """A yes confirms secret orders, so every other word of the mail has to be known as harmless."""
    said = _without_frame(lines, set(plain(writer).split()))
    terms = [term for line in said for term in line]
    if has(terms, "denial") and not has(terms, "doubt"):
        return False
    words = [term for term in unmarked(terms) if not term.plays(COURTESY | {"addressee"})]
    if not words or has(terms, "question"):
        return None
    if "no" in words[0].roles and not has(terms, "yes"):
        return False if _is_no(next(line for line in said if words[0] in line)) else None
    marks = "".join(term.text for term in terms if "mark" in term.roles)
    hesitant = ".." in "".join(term.text for term in terms) or not set(marks) <= _HARMLESS_MARKS
    return True if has(words, "yes") and only(words, {"yes", "agree", "and"}) and not hesitant else None


def _is_no(line: Tokens) -> bool:
    """Unlike "no problem", and "no quiero"."""
    after = line[find(line, "no") + 1 :][:1]
    return only(after, COURTESY | {"mark", "no", "please", "pronoun"}) or after[0].key == "i"


def says_nothing(lines: Sequence[Tokens]) -> bool:
    return all(is_footer(line) for line in lines if line)


def _is_name(term: Token) -> bool:
    return (
        term.capital
        and not term.plays(_WARNINGS | {"yes", "digits"})
        and (not term.roles or len(term.text) <= 3 or term.plays({"addressee"}))
    )


def _without_frame(lines: Sequence[Tokens], writer: set[str]) -> list[Tokens]:
    said: list[Tokens] = []
    closed = False
    for line in lines:
        if not line or is_footer(line):
            continue
        if is_courtesy(line) and (not said or not _names_after_greeting(line)):
            closed = bool(said)
        elif not (said and _signs(line, writer, closed=closed)):
            said.append(line if said else _without_greeting(line))
            closed = has(unmarked(line)[-1:], "thanks", "farewell")
    return [*said[:-1], _without_signature(said[-1])] if said else []


def _names_after_greeting(line: Tokens) -> bool:
    return len(unmarked(line)) > 1 and not has(line, "thanks", "farewell")


def _signs(line: Tokens, writer: set[str], *, closed: bool) -> bool:
    """A phone capitalises any line, so without a farewell a name has to be the sender's, or look Roman."""
    said = unmarked(line)
    if not 0 < len(said) <= 8 or has(line, *_WARNINGS, "yes"):
        return False
    if all(term.key in writer for term in said) or (closed and len(said) == 1 and not said[0].roles):
        return True
    if closed:
        return said[-1].capital and all(term.capital or term.plays({"filler"}) for term in said)
    roman = any(term.key.endswith(_ROMAN_ENDINGS) for term in said)
    return is_name(line) and line[-1].capital and roman


def _without_greeting(line: Tokens) -> Tokens:
    end = next((i for i, term in enumerate(line) if term.text in ",!."), 0)
    return line[end:] if is_courtesy(line[:end]) else line


def _without_signature(line: Tokens) -> Tokens:
    start = next((i for i, term in enumerate(line) if term.plays({"thanks", "farewell"})), len(line))
    return line[:start] if is_courtesy(line[start:]) else line
