"""Goes through the typed lines, and hands each to the reader of its shape."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from bot.reading.bare import is_lone_value, read_bare
from bot.reading.courtesy import is_courtesy, is_footer, is_name
from bot.reading.labels import Piece, bare_label, pieces_of
from bot.reading.notes import Notes
from bot.reading.problems import Code
from bot.reading.prose import read_prose
from bot.reading.terms import HEDGES, IDLE, Term, Terms, has, only, spelled, unmarked
from bot.reading.typed import Line, Source
from bot.rules.rulebook import Kind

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
    terms: Terms
    pieces: list[Piece]
    quoted: bool = False

    @property
    def labelled(self) -> bool:
        return any(piece.fields for piece in self.pieces)

    @property
    def prose(self) -> bool:
        return bool(self.pieces) and not self.labelled and not self.quoted


def read_lines(lines: Sequence[Line], notes: Notes) -> list[Terms]:
    """Returns the terms of each line, with none for those that the writer did not type."""
    typed: list[Terms] = [
        notes.words.terms(line.text) if line.source is Source.TYPED else [] for line in lines
    ]
    if doubtful := [line.text for line in lines if line.source is Source.DOUBTFUL]:
        notes.ask(Code.UNCLEAR_LINE, " / ".join(doubtful))
    rows = [_row(lines, i, terms, notes) for i, terms in enumerate(typed)]
    _take_values_from_below(rows, notes)
    if sum(row.labelled for row in rows) < len(notes.rulebook.form):
        for i in read_bare([row.terms for row in rows], notes):
            rows[i] = _Row([], [])
    _read_rows(_unwrapped(rows), notes)
    return typed


def _row(lines: Sequence[Line], i: int, terms: Terms, notes: Notes) -> _Row:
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
    labels = {i: bare_label(rows[i].terms, notes) for i in filled if rows[i].prose}
    # One such line may be anything. Several are a table.
    if sum(map(bool, labels.values())) > 1:
        for i, fields in labels.items():
            rows[i].pieces = [Piece(fields, [])] if fields else rows[i].pieces
    for n, (i, below) in enumerate(itertools.pairwise(filled)):
        row, value = rows[i], rows[below].terms
        if not row.labelled or not rows[below].prose or not row.pieces[-1].fields:
            continue
        piece = row.pieces[-1]
        line = notes.line(piece.fields[0])
        enclosed = n + 2 < len(filled) and rows[filled[n + 2]].labelled
        adjacent = below == i + 1
        if piece.terms:
            if not (adjacent and _wrapped(row.terms, value)) or is_courtesy(value) or has(value, *_ORDERS):
                continue
            if line and line.kind is Kind.NAME and not enclosed:
                notes.doubt(line.name, [*piece.terms, *_continued(value)])
            piece.terms = [*piece.terms, *_continued(value)]
        elif line and line.kind is Kind.NAME:
            if (is_courtesy(value) and not enclosed) or any(term.text == ":" for term in value):
                continue
            if not enclosed and (not adjacent or (row.quoted and has(value, *_ORDERS, "yes", "no"))):
                notes.doubt(line.name, value)
            piece.terms = value
        elif is_courtesy(value) or has(value, *_ORDERS) or (not adjacent and not enclosed and is_name(value)):
            continue
        else:
            piece.terms = value
        rows[below] = _Row([], [])


def _wrapped(line: Terms, below: Terms) -> bool:
    length = len(spelled(line))
    return length <= 80 and length + 1 + len(below[0].text.split()[0]) > _WRAP


def _continued(line: Terms, gap: str = " ") -> list[Term]:
    return [line[0]._replace(gap=gap), *line[1:]]


def _unwrapped(rows: Sequence[_Row]) -> list[_Row]:
    """Joins the lines of a sentence, lest "I would never" be parted from "sabotage the reds"."""
    joined: list[_Row] = []
    above: Terms = []
    running: list[Term] = []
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


def _joint(above: Terms, below: Terms) -> str:
    """A space where the sentence surely goes on, and a line break where only the line's length says so."""
    last = above[-1]
    if last.text in ".!?" or is_courtesy(below) or is_courtesy(above) or below[0].text in "-*•":
        return ""
    if last.text == ":":
        return " " if len(above) > 4 or not any(term.text == ":" for term in below) else ""
    answers = last.plays({"no", "none", "yes"}) or (len(last.text) == 1 and last.text in "ADE")
    if last.text == "," or (
        last.plays(_OPEN_ENDS) and not answers and not (last.capital and last.text != "I" and len(above) > 1)
    ):
        return " "
    if below[0].plays({"and", "but", "doubt", "instead", "to"}) and not below[0].capital:
        return " "
    return "\n" if _wrapped(above, below) else ""


def _read_rows(rows: Sequence[_Row], notes: Notes) -> None:
    parted = False
    above: Terms = []
    for i, row in enumerate(rows):
        understood = True
        for piece in row.pieces:
            if not piece.fields:
                understood = read_prose(piece.terms, notes, above)
            elif has(piece.terms, "round") and _is_tactics(piece, notes):
                label = Term(piece.fields[0], "", piece.fields[0], {"field": piece.fields[0]})
                read_prose([label, *_continued(piece.terms)], notes, [], labelled=True)
            else:
                for name in piece.fields:
                    # Below a farewell, a name is a signature's.
                    notes.state(name, piece.terms, hint=parted and name == "player")
        beside = [each.labelled for each in (*rows[max(i - 1, 0) : i], *rows[i + 1 : i + 2])]
        if (
            not understood
            and any(beside)
            and not parted
            and _is_stray(row.terms, enclosed=beside == [True, True])
        ):
            notes.strays.append(spelled(row.terms))
        parted = parted or (has(row.terms[:1], "farewell") and is_courtesy(row.terms))
        above = (
            row.pieces[-1].terms if row.prose and not understood and row.terms[-1].text not in ".!?" else []
        )


def _is_tactics(piece: Piece, notes: Notes) -> bool:
    line = notes.line(piece.fields[0])
    return bool(line and line.kind is Kind.TACTICS and not line.in_final_for and len(piece.fields) == 1)


def _is_stray(terms: Terms, *, enclosed: bool) -> bool:
    """Whether a line beside labelled ones looks like part of the entry."""
    if (
        has(terms, *HEDGES - {"not"}, "action", "dirty")
        or only(terms, IDLE | {"entry"})
        or not unmarked(terms)
    ):
        return False
    return (
        enclosed
        or is_lone_value(terms)
        or any(term.text in ":=" for term in terms[1:4] if term is not terms[-1])
    )
