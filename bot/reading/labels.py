"""Lines of the kind "Driver: Diocles", with any number of fields on each."""

from dataclasses import dataclass

from bot.reading.courtesy import is_footer
from bot.reading.notes import Notes
from bot.reading.terms import (
    COURTESY,
    IDLE,
    QUOTES,
    Token,
    Tokens,
    find,
    has,
    is_abbreviation,
    meanings,
    only,
)
from bot.rules.rulebook import Field, FieldKind

_IN_LABELS = IDLE | {"field", "name", "hint", "round", "change", "entry"}
_CORE = frozenset({"field", "name", "round"})
_SEPARATORS = frozenset({":", "=", "- >", "= >", "- - >", "→"})
_DASHES = frozenset("-–—")
_BREAKS = frozenset(",;|/.!")
_ORDERS = ("action", "dirty", "withdraw", "cancel")
_LONGEST_LABEL = 20


@dataclass
class Piece:
    """A label's fields with their value; without fields, a stretch of prose."""

    fields: list[str]
    terms: Tokens


def pieces_of(terms: Tokens, notes: Notes) -> list[Piece]:
    terms = without_marker(terms)
    stars = [i for i, term in enumerate(terms) if term.text == "*"]
    if stars == [0, len(terms) - 1]:
        terms = terms[1:-1]
    pieces: list[Piece] = []
    fields: list[str] = []
    start = 0
    for i in range(1, len(terms)):
        if i > start and (width := _separator(terms, i)) is not None:
            begin, named = _label_before(terms, start, i, notes, inside_value=bool(fields))
            if named:
                if fields or begin:
                    pieces += _split_off_prose(fields, _trimmed(terms[start:begin]), notes)
                fields, start = named, _value_start(terms, begin, i + width)
    return pieces + _split_off_prose(fields, terms[start:], notes)


def bare_label(terms: Tokens, notes: Notes) -> list[str]:
    """The fields of a label that stands alone without a separator, as in a table's cell."""
    said = [term for term in terms if "mark" not in term.roles]
    return (
        _fields(said, notes) if said and said[-1].plays(_CORE) and not has(said, "change", "i", "is") else []
    )


def without_marker(terms: Tokens) -> Tokens:
    """Without a bullet, or a list's number or letter."""
    start = 0
    while start < len(terms) - 1 and terms[start].text in "-–—•·◦▪‣●+>":
        start += 1
    if len(terms) > start + 1 and terms[start].text == "*" and terms[start + 1].gap:
        start += 1
    rest = terms[start:]
    marker = marker_of(rest)
    if not marker or only(rest[marker[1] :], IDLE | {"round"}):
        return rest
    # A letter may be a name's initial.
    listed = "digits" in rest[0].roles or has(rest, "field", "name", "round", "action", "withdraw")
    return rest[marker[1] :] if listed else rest


def marker_of(terms: Tokens) -> tuple[int, int] | None:
    """The place that "3)" or "C." gives a line in a list, and how many terms it takes."""
    start = int(bool(terms) and terms[0].text in "(#")
    if len(terms) < start + 2 or terms[start + 1].text not in (".", ")", ":", "-", "–", "/"):
        return None
    key = terms[start].key
    width = (
        start + 2 + (len(terms) > start + 2 and terms[start + 2].text in ")-" and not terms[start + 2].gap)
    )
    if key.isdecimal() and len(key) < 3:
        return int(key), width
    return (ord(key) - ord("a") + 1, width) if len(key) == 1 and "a" <= key <= "l" else None


def _separator(terms: Tokens, i: int) -> int | None:
    """How many terms wide the separator here is. A tab takes none."""
    term = terms[i]
    leader = term.text in ".…" and (
        term.text == "…" or any(each.text == "." for each in terms[i + 1 : i + 2])
    )
    if term.key in _SEPARATORS or term.text in _DASHES or (i <= 2 and (leader or term.text == ";")):
        return 1
    return 0 if "\t" in term.gap or len(term.gap) > 1 else None


def _value_start(terms: Tokens, label: int, start: int) -> int:
    """Past the rest of the separator, and past the end of emphasis that began before the label."""
    emphasis = "".join(term.text for term in terms[max(label - 1, 0) : label + 1] if term.text in "*_")
    while start < len(terms) and not terms[start].gap and terms[start].text in f"-=:.…{emphasis}":
        if terms[start].text == "-" and has(terms[start + 1 : start + 2], "digits"):
            break
        start += 1
    return start + (start < len(terms) and terms[start].text in ":=")


def _label_before(
    terms: Tokens, start: int, end: int, notes: Notes, *, inside_value: bool
) -> tuple[int, list[str]]:
    places = range(max(start, end - _LONGEST_LABEL), end)
    for i in places:
        set_off = i > start and (
            terms[i - 1].text in _BREAKS or len(terms[i].gap) > 1 or terms[i].gap == "\t"
        )
        if inside_value and i == start and not _is_colon(terms[end]):
            continue
        if (i == start or set_off) and (not inside_value or set_off or terms[i].plays(_CORE)):
            fields = _fields(terms[i:end], notes)
            if fields and (
                inside_value
                or not has(terms[max(start, i - _LONGEST_LABEL) : i], "doubt", "question", "past")
            ):
                return i, fields
    if not _is_colon(terms[end]):
        return 0, []
    for i in places:
        if terms[i].plays({"field", "name", "round", "my"}) and (fields := _fields(terms[i:end], notes)):
            if inside_value or (
                i < _LONGEST_LABEL and only(terms[:i], IDLE | COURTESY | {"change", "entry", "yes"})
            ):
                return i - (inside_value and i > start + 1 and terms[i - 1].text in ("and", "&")), fields
            break
    return 0, []


def _is_colon(term: Token) -> bool:
    return term.key in (":", "=")


def _fields(label: Tokens, notes: Notes) -> list[str]:
    if len(label) > _LONGEST_LABEL:
        return []
    said = []
    bracketed = False
    for term in label:
        bracketed = term.text == "(" or (bracketed and term.text != ")")
        if bracketed and "round" not in term.roles:
            continue
        term = notes.words.respelt(term, "field", "name", "round")
        if not term.plays(_IN_LABELS) or term.key in _SEPARATORS:
            return []
        said.append(term)
    names = meanings(said, "field") or (["player"] if has(said, "name") else [])
    if len(names) != 1 or bracketed or has(label, "action"):
        return []
    line = notes.line(names[0])
    if has(said, "round") and line and not line.highest:
        return []
    return notes.in_rounds(names[0], said)


def _trimmed(terms: Tokens) -> Tokens:
    end = len(terms)
    while end and terms[end - 1].text in ",;|/.-–—":
        end -= 1
    return terms[:end]


def _split_off_prose(fields: list[str], terms: Tokens, notes: Notes) -> list[Piece]:
    """A value ends where a sentence about something else begins: "Factio: green. Sabotage the reds"."""
    line = notes.line(fields[0]) if fields else None
    if not line or not terms or terms[-1].text in QUOTES.get(terms[0].text, ""):
        return [Piece(fields, terms)]
    footer = find(terms, "footer")
    if footer and is_footer(terms[footer:]) and has(terms[footer + 1 : footer + 2], "my"):
        terms = terms[:footer]
    for i in range(1, len(terms) - 1):
        wide = len(terms[i].gap) > 1
        parts = wide or terms[i].text in _BREAKS or "and" in terms[i].roles
        if parts and not (
            terms[i].text == "." and is_abbreviation(terms[i - 1]) and line.kind is FieldKind.NAME
        ):
            start = i + (not wide)
            if _is_new_matter(terms[start : start + 9], line, after_stop=terms[i].text in ".;!"):
                return [Piece(fields, terms[:i]), Piece([], terms[start:])]
    return [Piece(fields, terms)]


def _is_new_matter(rest: Tokens, line: Field, *, after_stop: bool) -> bool:
    said = [term for term in rest if not term.plays(IDLE)]
    if len(said) > 1 and said[0].roles.get("field", line.name) != line.name:
        named = said[1].capital and (not said[0].capital or has(rest, "is")) and not said[1].roles
        return line.kind is not FieldKind.NAME or named or has(said[1:3], "digits", "factio")
    if line.kind is not FieldKind.NAME:
        return has(said[: None if after_stop else 1], *_ORDERS)
    # A chariot may be called "Wine, Women and Murder".
    ordered = (after_stop and has(rest, "factio", "i")) or any(map(_is_colon, rest))
    return has(said[:1], "thanks") or (has(said[:1], *_ORDERS) and ordered)
