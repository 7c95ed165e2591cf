"""An entry without labels: its values in the order of the form, numbered, lettered or bare."""

from collections.abc import Sequence
from itertools import pairwise

from bot.reading.courtesy import is_courtesy, is_name
from bot.reading.labels import marker_of, pieces_of, without_marker
from bot.reading.notes import Notes
from bot.reading.problems import Code
from bot.reading.terms import COURTESY, HEDGES, IDLE, Tokens, has, only, spelled, unmarked
from bot.reading.values import ROMAN, is_numeral
from bot.rules.rulebook import Field, FieldKind, Problem

_LONGEST_VALUE = 30


def read_bare(lines: Sequence[Tokens], notes: Notes) -> set[int]:
    """Returns the places of the lines that it has dealt with."""
    places = [i for i, line in enumerate(lines) if line]
    forms = [notes.rulebook.form, tuple(line for line in notes.rulebook.form if not line.in_final_for)]
    taken: set[int] = set()
    for form in dict.fromkeys(forms):
        for start, place in enumerate(places):
            window = places[start : start + len(form)]
            if place not in taken and _read(form, _items(lines[place]), [], notes):
                taken.add(place)
            elif len(window) == len(form) and not taken.intersection(window):
                above = lines[place - 1] if place else []
                if _read(form, [lines[i] for i in window], above, notes):
                    taken.update(window)
    return taken | _ask_about_lists(lines, [i for i in places if i not in taken], notes)


def _items(line: Tokens) -> list[Tokens]:
    """The values of an entry that stands on one line."""
    starts = [i for i, (a, b) in enumerate(pairwise(line)) if "digits" in a.roles and b.text == ")"]
    if starts[:1] == [0]:
        return [line[a:b] for a, b in pairwise([*starts, len(line)])]
    cuts = [
        i
        for i, term in enumerate(line)
        if term.text in (",", ";", "/", "|") or (term.text == "-" and term.gap)
    ]
    return [line[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(line)], strict=True)]


def _read(form: Sequence[Field], lines: Sequence[Tokens], above: Tokens, notes: Notes) -> bool:
    if len(lines) != len(form) or any(not 0 < len(line) <= _LONGEST_VALUE for line in lines):
        return False
    markers = [_numeral(line) or marker_of(line) for line in lines]
    places = [marker[0] for marker in markers if marker]
    listed = places in (list(range(1, len(form) + 1)), [notes.rulebook.form.index(line) + 1 for line in form])
    values = [
        line[marker[1] :] if listed and marker else _without_bullet(line)
        for line, marker in zip(lines, markers, strict=True)
    ]
    pairs = list(zip(form, values, strict=True))
    fitting = [_fits(line, terms, notes) for line, terms in pairs if line.kind is not FieldKind.NAME]
    if sum(fitting) < (len(fitting) + 1) // 2 + (not listed and len(fitting) > 1):
        return False
    labelled = [pieces_of(terms, notes)[0] for terms in values]
    if any(
        piece.fields not in ([], [line.name] * listed) for line, piece in zip(form, labelled, strict=True)
    ):
        return False
    names = [terms for line, terms in pairs if line.kind is FieldKind.NAME]
    if not listed and (len(places) == len(form) or not _are_names(names, above) or not _shaped(pairs, notes)):
        return False
    # With a name missing, the first tactics would pass for the chariot of a form without final tactics.
    shifted = (
        a.kind is FieldKind.NAME and b.highest and _fits(b, terms, notes)
        for (a, terms), (b, _) in pairwise(pairs)
    )
    if not listed and len(form) < len(notes.rulebook.form) and any(shifted):
        return False
    for (line, terms), piece in zip(pairs, labelled, strict=True):
        notes.state(line.name, piece.terms if piece.fields else terms)
    return True


def _numeral(line: Tokens) -> tuple[int, int] | None:
    """The markers that only a whole list shows to be such: "IV." and a number without any mark."""
    if len(line) > 2 and line[0].key in ROMAN and line[1].text in ".)":
        return ROMAN[line[0].key], 2
    bare = len(line) > 1 and "digits" in line[0].roles and len(line[0].key) < 3 and not marker_of(line)
    return (int(line[0].key), 1) if bare else None


def _without_bullet(line: Tokens) -> Tokens:
    return line if marker_of(line) else without_marker(line)


def _fits(line: Field, terms: Tokens, notes: Notes) -> bool:
    value = notes.value(line.name, terms)
    return value is not None and not (isinstance(value, Problem) and value.code == Code.UNCLEAR_VALUE)


def _shaped(pairs: Sequence[tuple[Field, Tokens]], notes: Notes) -> bool:
    """A colour among the numbers, or a number for the colour, means that the lines are out of step."""
    return not any(
        (line.highest and (has(terms, "factio") or (is_name(terms) and not _fits(line, terms, notes))))
        or (line.kind is FieldKind.FACTIO and (has(terms, "digits") or is_courtesy(terms)))
        for line, terms in pairs
    )


def _are_names(names: Sequence[Tokens], above: Tokens) -> bool:
    """With a line too few or too many, a greeting would become the player, or the player the driver."""
    first = names[0]
    if has(first, *COURTESY, "yes", "agree", "entry", "my", "introduce", "action", "please"):
        return False
    if first[-1].text in ":,!?" or (
        has(first, *IDLE - {"mark"}) and not first[-1].capital and not has(first, "particle")
    ):
        return False
    leads_in = (
        not above or is_courtesy(above) or above[-1].text in ":.!," or has(above, "entry", "my", "greeting")
    )
    labels = sum(has(name[:1], "field", "name") and len(name) > 1 for name in names)
    sentence = any(has(name[:2], "field") and has(name, "is") for name in names)
    return (
        leads_in and labels < 2 and not sentence and not any(only(name, {"digits", "mark"}) for name in names)
    )


def is_lone_value(terms: Tokens) -> bool:
    said = [term for term in unmarked(terms) if not term.plays({"please", "thanks", "filler", "is"})]
    return len(said) == 1 and (
        "factio" in said[0].roles
        or ("digits" in said[0].roles and len(said[0].key) < 3)
        or (is_numeral(said[0]) and len(terms) == 1 and len(said[0].key) > 1)
    )


def _ask_about_lists(lines: Sequence[Tokens], places: Sequence[int], notes: Notes) -> set[int]:
    """Values that do not line up with the form. One of them may be a chariot called "Kill the Reds"."""
    runs: list[list[int]] = [[]]
    for i in places:
        line = lines[i]
        if (
            (
                len(line) > 10
                or is_courtesy(line)
                or has(line, "field", "name", "round")
                or line[-1].text in ":?"
            )
            or any(term.text == ":" for term in line[2:])
            or (has(line, *HEDGES) and not line[-1].capital)
        ):
            runs.append([])
        else:
            runs[-1].append(i)
    taken: set[int] = set()
    for run in runs:
        named = sum(
            is_name(lines[i][marker[1] :] if (marker := marker_of(lines[i])) else lines[i]) for i in run
        )
        numbered = all(marker_of(lines[i]) for i in run)
        if len(run) >= 3 and ((named > 1 and numbered) or any(is_lone_value(lines[i]) for i in run)):
            notes.ask(Code.UNCLEAR_LINE, " / ".join(spelled(lines[i]) for i in run))
            taken.update(run)
    return taken
