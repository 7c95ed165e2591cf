"""Lines of the kind "Driver: Diocles", with any number of fields on each."""

from dataclasses import dataclass

from bot.reading.notes import Notes
from bot.reading.terms import COURTESY, IDLE, Term, Terms, has, meanings, only

_IN_LABELS = IDLE | {"field", "name", "hint", "round", "change", "entry"}
_CORE = frozenset({"field", "name", "round"})
_SEPARATORS = frozenset({":", "=", "- >", "= >", "- - >", "→"})
_DASHES = frozenset("-–—")
_BREAKS = frozenset(",;|/.!")
_LONGEST_LABEL = 20


@dataclass
class Piece:
    """A label's fields with their value; without fields, a stretch of prose."""

    fields: list[str]
    terms: Terms


def pieces_of(terms: Terms, notes: Notes) -> list[Piece]:
    terms = without_marker(terms)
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


def bare_label(terms: Terms, notes: Notes) -> list[str]:
    """The fields of a label that stands alone without a separator, as in a table's cell."""
    said = [term for term in terms if "mark" not in term.roles]
    return (
        _fields(said, notes) if said and said[-1].plays(_CORE) and not has(said, "change", "i", "is") else []
    )


def without_marker(terms: Terms) -> Terms:
    """Without a bullet, or a list's number or letter."""
    start = 0
    while start < len(terms) - 1 and terms[start].text in "-–—•·◦▪‣●+>":
        start += 1
    if len(terms) > start + 1 and terms[start].text == "*" and terms[start + 1].gap:
        start += 1
    rest = terms[start:]
    ordinal = marker_of(rest)
    return (
        rest[ordinal[1] :] if ordinal and has(rest, "field", "name", "round", "action", "withdraw") else rest
    )


def marker_of(terms: Terms) -> tuple[int, int] | None:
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


def _separator(terms: Terms, i: int) -> int | None:
    """How many terms wide the separator here is. A tab takes none."""
    term = terms[i]
    if term.key in _SEPARATORS or term.text in _DASHES:
        return 1
    return 0 if "\t" in term.gap or len(term.gap) > 1 else None


def _value_start(terms: Terms, label: int, start: int) -> int:
    """Past the rest of the separator, and past the end of emphasis that began before the label."""
    while start < len(terms) and not terms[start].gap and terms[start].text in "*_-=:":
        if terms[start].text in "*_" and terms[label].text not in "*_" and terms[label - 1].text not in "*_":
            break
        start += 1
    return start + (start < len(terms) and terms[start].text in ":=")


def _label_before(
    terms: Terms, start: int, end: int, notes: Notes, *, inside_value: bool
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
            if fields and (inside_value or not has(terms[start:i], "doubt", "question", "past")):
                return i, fields
    if not _is_colon(terms[end]):
        return 0, []
    for i in places:
        if terms[i].plays({"field", "name", "round", "my"}) and (fields := _fields(terms[i:end], notes)):
            if inside_value or only(terms[start:i], IDLE | COURTESY | {"change", "entry", "yes"}):
                return i - (inside_value and i > start + 1 and terms[i - 1].text in ("and", "&")), fields
            break
    return 0, []


def _is_colon(term: Term) -> bool:
    return term.key in (":", "=")


def _fields(label: Terms, notes: Notes) -> list[str]:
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


def _trimmed(terms: Terms) -> Terms:
    end = len(terms)
    while end and terms[end - 1].text in ",;|/.-–—":
        end -= 1
    return terms[:end]


def _split_off_prose(fields: list[str], terms: Terms, notes: Notes) -> list[Piece]:
    """A value ends where a sentence about something else begins: "Factio: green. Sabotage the reds"."""
    line = notes.line(fields[0]) if fields else None
    if not line or (terms and terms[0].text in '"“«„' and terms[-1].text in '"”»“'):
        return [Piece(fields, terms)]
    named = not line.highest and line.name != "factio"
    for i in range(1, len(terms) - 1):
        wide = len(terms[i].gap) > 1
        if not (wide or terms[i].text in _BREAKS or "and" in terms[i].roles):
            continue
        rest = terms[i + (not wide) : i + 9]
        head = next((k for k, term in enumerate(rest) if not term.plays(IDLE)), None)
        if head is None:
            continue
        other = rest[head].roles.get("field") not in (None, line.name) and head + 1 < len(rest)
        order = rest[head].plays({"action", "dirty", "withdraw", "cancel"})
        if named and order and not any(map(_is_colon, rest)):
            order = (
                terms[i].text in ".;"
                and not terms[i - 1].plays({"abbreviation"})
                and len(terms[i - 1].text) > 1
            )
        if (
            other
            or order
            or (not named and terms[i].text in ".!" and rest[0].gap and has(rest, "action", "withdraw"))
        ):
            return [Piece(fields, terms[:i]), Piece([], terms[i + (not wide) :])]
    return [Piece(fields, terms)]
