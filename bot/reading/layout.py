"""Goes through the typed lines, and hands each to the reader of its shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.mailtext.typed import Line, Source
from bot.reading.bare import is_lone_value, read_bare
from bot.reading.courtesy import is_courtesy, is_footer, is_name
from bot.reading.labels import Piece, bare_label, pieces_of
from bot.reading.notes import Notes
from bot.reading.problems import Code
from bot.reading.prose import read_prose
from bot.reading.terms import COURTESY, HEDGES, IDLE, Token, Tokens, has, only, spelled
from bot.rules.rulebook import FieldKind, Problem

# Clients wrap between 70 and 78 characters.
_WRAP = 70
_OPEN_ENDS = frozenset(
    {
        "filler",
        "i",
        "my",
        "is",
        "to",
        "from",
        "and",
        "but",
        "not",
        "doubt",
        "instead",
        "target",
        "change",
        "join",
    }
)
_ORDERS = ("action", "withdraw", "cancel", "status", "help", "last_time")


@dataclass
class _Row:
    terms: Tokens
    pieces: list[Piece]
    quoted: bool = False

    @property
    def labelled(self) -> bool:
        return any(piece.fields for piece in self.pieces)

    @property
    def prose(self) -> bool:
        return bool(self.pieces) and not self.labelled and not self.quoted


def read_lines(lines: Sequence[Line], notes: Notes) -> list[Tokens]:
    """Returns the terms of each line, with none for those that the writer did not type."""
    typed: list[Tokens] = [
        notes.words.terms(line.text) if line.source is Source.TYPED else [] for line in lines
    ]
    if doubtful := [line.text for line in lines if line.source is Source.DOUBTFUL]:
        notes.ask(Code.UNCLEAR_LINE, " / ".join(doubtful))
    rows = [_row(lines, i, terms, notes) for i, terms in enumerate(typed)]
    _take_values_from_below(rows, notes)
    labelled = [row.labelled for row in rows if row.terms or row.labelled]
    if sum(labelled) < len(notes.rulebook.form) and not (len(labelled) > 2 and all(labelled)):
        for i in read_bare([row.terms for row in rows], notes):
            rows[i] = _Row([], [])
    _read_rows(_unwrapped(rows), notes)
    return typed


def _row(lines: Sequence[Line], i: int, terms: Tokens, notes: Notes) -> _Row:
    if lines[i].source is not Source.TYPED:
        answered = any(line.text and line.source is Source.TYPED for line in lines[i + 1 : i + 3])
        prompt = notes.words.terms(lines[i].text) if answered and lines[i].text.endswith(":") else []
        pieces = pieces_of(prompt, notes)
        return _Row(
            [], pieces if len(pieces) == 1 and pieces[0].fields and not pieces[0].terms else [], quoted=True
        )
    if not terms or is_footer(terms):
        return _Row([], [])
    return _Row(terms, pieces_of(terms, notes))


def _take_values_from_below(rows: list[_Row], notes: Notes) -> None:
    filled = [i for i, row in enumerate(rows) if row.pieces or row.quoted]
    labels = {i: fields for i in filled if rows[i].prose and (fields := bare_label(rows[i].terms, notes))}
    # One such line may be anything. Several are a table.
    for i, fields in labels.items() if len(labels) > 1 else ():
        rows[i].pieces = [Piece(fields, [])]
    spacing = 1
    for n, (i, below) in enumerate(pairwise(filled)):
        row, value = rows[i], rows[below].terms
        if not (row.pieces and row.pieces[-1].fields and rows[below].prose):
            continue
        enclosed = n + 2 < len(filled) and rows[filled[n + 2]].labelled
        if row.pieces[-1].terms:
            taken = below == i + 1 and _continue_value(row, value, notes, enclosed=enclosed)
        elif taken := _fill_blank(row, value, notes, enclosed=enclosed, close=below - i <= spacing):
            spacing = below - i
        if taken:
            rows[below] = _Row([], [])


def _continue_value(row: _Row, rest: Tokens, notes: Notes, *, enclosed: bool) -> bool:
    if not _wrapped(row.terms, rest) or is_courtesy(rest) or has(rest, *_ORDERS):
        return False
    piece = row.pieces[-1]
    piece.terms = [*piece.terms, *_continued(rest)]
    if notes.is_name(piece.fields[0]) and not enclosed:
        notes.doubt(piece.fields[0], piece.terms)
    return True


def _fill_blank(row: _Row, value: Tokens, notes: Notes, *, enclosed: bool, close: bool) -> bool:
    """Below the last label may come a signature or another order, rather than its value."""
    piece = row.pieces[-1]
    name = piece.fields[0]
    if not notes.is_name(name):
        unfit = isinstance(notes.value(name, value), Problem)
        other_matter = has(value, *_ORDERS) or has(value[:3], "round") or has(value[:1], "field")
        if other_matter or is_courtesy(value) or (unfit and not enclosed and (is_name(value) or not close)):
            return False
    elif any(term.text == ":" for term in value) or (has(value[:1], *COURTESY) and not enclosed):
        return False
    elif not enclosed:
        sentence = not value[-1].capital and has(value, "i", "my", "is", *HEDGES, *_ORDERS)
        if sentence or not close or (row.quoted and has(value, *_ORDERS, "yes", "no")):
            notes.doubt(name, value)
    piece.terms = value
    return True


def _wrapped(line: Tokens, below: Tokens) -> bool:
    length = len(spelled(line))
    return length <= 80 and length + 1 + len(below[0].text.split()[0]) > _WRAP


def _continued(line: Tokens, gap: str = " ") -> list[Token]:
    return [line[0]._replace(gap=gap), *line[1:]]


def _unwrapped(rows: Sequence[_Row]) -> list[_Row]:
    """Joins the lines of a sentence, lest "I would never" be parted from "sabotage the reds"."""
    joined: list[_Row] = []
    above: Tokens = []
    running: list[Token] = []
    for row in rows:
        if row.prose and above and (gap := _joint(above, row.terms)):
            running += _continued(row.terms, gap)
        elif row.prose:
            running = list(row.pieces[0].terms)
            joined.append(_Row(row.terms, [Piece([], running)]))
        else:
            joined.append(row)
        above = row.terms if row.prose else []
    return joined


def _joint(above: Tokens, below: Tokens) -> str:
    """A space where the sentence surely goes on, and a line break where only the line's length says so."""
    last = above[-1]
    if last.text in ".!?" or is_courtesy(below) or is_courtesy(above) or below[0].text in "-*•":
        return ""
    if last.text == ":":
        return " " if len(above) > 4 or not any(term.text == ":" for term in below) else ""
    alone = len(above) == 1 or not above[-2].plays({"and", "but"})
    answers = (alone and last.plays({"no", "none", "yes"})) or (len(last.text) == 1 and last.text in "ADE")
    if last.text == "," or (
        last.plays(_OPEN_ENDS) and not answers and not (last.capital and last.text != "I" and len(above) > 1)
    ):
        return " "
    if below[0].plays({"and", "but", "doubt", "instead", "to"}) and not below[0].capital:
        return " "
    return "\n" if _wrapped(above, below) else ""


def _read_rows(rows: Sequence[_Row], notes: Notes) -> None:
    signed = False
    above: Tokens = []
    labelled = [False, *(row.labelled for row in rows), False]
    for i, row in enumerate(rows):
        understood = True
        for piece in row.pieces:
            if piece.fields:
                _read_labelled(piece, notes, signed=signed)
            else:
                understood = read_prose(piece.terms, notes, above)
        if not understood and not signed and _is_stray(row.terms, labelled[i], labelled[i + 2]):
            notes.strays.append(spelled(row.terms))
        signed = signed or (has(row.terms[:1], "farewell") and is_courtesy(row.terms))
        unfinished = row.prose and not understood and row.terms[-1].text not in ".!?"
        above = row.pieces[-1].terms if unfinished else []


def _read_labelled(piece: Piece, notes: Notes, *, signed: bool) -> None:
    line = notes.line(piece.fields[0])
    for_all_rounds = (
        line and line.kind is FieldKind.TACTICS and not line.in_final_for and len(piece.fields) == 1
    )
    if line and for_all_rounds and has(piece.terms, "round"):
        label = Token(line.name, "", line.name, {"field": line.name})
        read_prose([label, *_continued(piece.terms)], notes, [], labelled=True)
        return
    for name in piece.fields:
        # A signature may have a "Name:" and a "Team:" of its own.
        if not (signed and name == "factio" and isinstance(notes.value(name, piece.terms), Problem)):
            notes.state(name, piece.terms, hint=signed and name == "player")


def _is_stray(terms: Tokens, label_above: bool, label_below: bool) -> bool:
    """Whether a line looks like part of the entry beside it."""
    if has(terms, *HEDGES - {"not"}, "action", "dirty", "change") or only(terms, IDLE | {"entry"}):
        return False
    if has(terms, "field") and not has(terms, "digits"):
        return False
    if label_below and (label_above or is_name(terms)):
        return True
    unknown_label = any(term.text in ":=" for term in terms[:-1][1:6])
    return (label_above or label_below) and (unknown_label or is_lone_value(terms))
