"""A clause that gives a field: "my driver is Diocles", "change my final tactics to 4"."""

from bot.reading.bare import is_lone_value
from bot.reading.clauses import Mood
from bot.reading.courtesy import is_courtesy
from bot.reading.notes import Notes
from bot.reading.problems import Code
from bot.reading.terms import HEDGES, IDLE, Terms, find, has, meanings, only, spelled, unmarked
from bot.reading.values import is_numeral, numbers
from bot.rules.rulebook import Kind

_LEAD = IDLE | {"change", "request", "name", "greeting", "thanks", "entry", "yes", "agree"}
_COMMANDS = ("action", "dirty", "withdraw", "cancel", "take_part", "status")


def read_statement(terms: Terms, tail: Terms, mood: Mood, notes: Notes) -> bool:
    """Whether the clause was about a field. `tail` is the next clause, in which a name may go on."""
    place = find(terms, "field", "name")
    label = meanings(terms, "field")[:1] or (["player"] if place < len(terms) else [])
    line = notes.line(label[0]) if label else None
    if line and line.kind is Kind.NAME and not has(terms[:place], *_COMMANDS):
        return _read_name(terms, place, tail, mood, notes)
    if has(terms, *_COMMANDS):
        return False
    if has(terms, "factio") and (not line or line.kind is Kind.FACTIO):
        return _read_choice("factio", terms, mood, notes)
    if line:
        return _read_choice(line.name, terms, mood, notes)
    if has(terms, "round") and (has(terms, "same") or numbers(terms) or notes.words.tactics(terms)):
        return _read_choice("tactics", terms, mood, notes)
    if has(terms[:2], "introduce") and _read_introduction(terms[find(terms, "introduce") + 1 :], mood, notes):
        return True
    if not mood.asked and (is_lone_value(terms) or (has(terms, "change") and has(terms, "digits"))):
        notes.ask(Code.UNCLEAR_LINE, spelled(terms))
        return True
    if notes.words.tactics(terms) and only(terms, _LEAD | {"manoeuvre"}) and not mood.asked:
        notes.doubt("tactics", terms, hint=not has(terms, "change", "i"))
    return False


def _is_question(terms: Terms, mood: Mood) -> bool:
    return (mood.asked or has(terms[:2], "question")) and not (mood.requested and has(terms, "change"))


def _read_choice(name: str, terms: Terms, mood: Mood, notes: Notes) -> bool:
    """A colour or a number, which may stand anywhere in the clause."""
    names = [name] if name == "factio" else notes.in_rounds(name, terms)
    said = [term for term in terms if term.text not in "?¿" and "request" not in term.roles]
    old = find(said, "instead")
    own = {"factio", "join"} if name == "factio" else {"manoeuvre", "round", "same"}
    known = all(
        t.plays(_LEAD | own | {"field", "from"}) or (is_numeral(t) and name != "factio") for t in said[:old]
    )
    valued = (
        has(said, "factio")
        if name == "factio"
        else bool(numbers(said) or notes.words.tactics(said) or has(said, "same"))
    )
    first = next((term for term in said if not term.plays(IDLE)), said[0])
    meant = mood.labelled or has(said, "change", "join") or "field" in first.roles or name != "factio"
    if _is_question(terms, mood) and not mood.labelled:
        if valued and not mood.last:
            notes.doubt(names[0], terms)
        return False
    if name == "factio" and not meant and (not known or has(said, "is", "i") or "round" in first.roles):
        if known and has(said, "i"):
            notes.doubt(name, terms, hint=True)
        return False
    plain_value = (not mood.hedged and not mood.asked) or (mood.requested and not mood.hedged)
    if known and valued and plain_value and not _remarks(said):
        if not meant and is_lone_value(said):
            notes.strays.append(spelled(said))
        for each in names:
            notes.state(each, _without_lead(said), hint=not meant)
        return True
    if has(said, "not", "past") and not mood.labelled:
        return False
    labelled = (has(said, "field") and has(said, "my", "change")) or "field" in first.roles
    if mood.labelled or (valued and (known or labelled)) or (labelled and has(said, "change")):
        for each in names:
            notes.doubt(each, terms, hint=not (mood.labelled or known or has(said, "change", "i")))
    elif labelled or (valued and has(said, "field")):
        notes.doubt(names[0], terms, hint=True)
    return False


def _remarks(terms: Terms) -> bool:
    """In "tactics 2 is the one" and "from 3" the number is talked about, not chosen."""
    value = find(terms, "digits", "factio")
    origin = value and "from" in terms[value - 1].roles and not terms[value - 1].plays(IDLE)
    return bool(origin and not has(terms[value:], "to")) or (
        has(terms[value + 1 : value + 2], "is") and not has(terms[value:], "my")
    )


def _without_lead(terms: Terms) -> Terms:
    return [
        term
        for term in terms
        if not term.plays({"name", "greeting", "entry", "agree", "yes"}) or term.plays(IDLE)
    ]


def _read_name(terms: Terms, place: int, tail: Terms, mood: Mood, notes: Notes) -> bool:
    end = place + 1
    while end < len(terms) and _continues_label(terms, end):
        end += 1
    name = (meanings(terms[place:end], "field") or ["player"])[0]
    lead, link = terms[:place], terms[place:end]
    changing = has(terms[:end], "change") or has(unmarked(terms)[-1:], "change")
    value = _new_name(
        terms[end:], replaces=changing and not has(link[1:], "to", "is"), has_origin=has(link[-1:], "from")
    )
    if (
        not value
        and has(lead[-3:], "is")
        and has(lead[-2:], "my")
        and not has(lead[:1], "pronoun", "question")
    ):
        value, lead = lead[: find(lead, "is")], []
    if (
        _is_question(terms, mood)
        or has(lead, "not", "past")
        or (has(value[:1], "not", "past") and not value[0].capital)
    ):
        return False
    if not value or (not only(lead, _LEAD) and not changing):
        if changing or (value and _is_name(value, terms)):
            notes.doubt(name, terms, hint=not changing)
        return False
    linked = has(link, "is", "to") or changing or link[-1].text == ":"
    lowercase = (
        len(value) <= 4 and not any(term.plays(IDLE | HEDGES) for term in value) and (not value[0].roles)
    )
    sure = (
        only(lead, _LEAD) and not mood.hedged and not _goes_on(tail) and all(t.gap != "\n" for t in value[1:])
    )
    if sure and _is_name(value, terms) and (linked or not lead or has(lead, "my", "to")):
        notes.state(name, value, hint=not linked and bool(lead))
    elif sure and lowercase and (changing or " " in terms[place].key or has(link, "called")):
        notes.state(name, value)
    elif sure and lowercase and not any(term.capital for term in terms[1:]) and not mood.loose:
        notes.guesses.append((name, value))
    else:
        notes.doubt(name, terms, hint=not (changing or _is_name(value, terms)))
        return changing or _is_name(value, terms) or not has(value, *_COMMANDS)
    return True


def _continues_label(terms: Terms, i: int) -> bool:
    term = terms[i]
    if term.text in ":=-–" or ("to" in term.roles and not term.key[:1].isalpha()):
        return True
    if (
        term.capital
        and not terms[i - 1].text.isupper()
        and not (
            "field" in term.roles
            and terms[i - 1].plays({"filler", "my"})
            and not terms[i - 1].plays({"is", "to"})
        )
    ):
        return False
    # "of my" in "the name of my driver"; an article after "is" belongs to the name.
    genitive = "name" in terms[i - 1].roles or (i > 1 and "name" in terms[i - 2].roles)
    if genitive and has(terms[i : i + 3], "field") and term.plays({"filler", "my", "field"}):
        return True
    return (
        term.plays({"is", "to", "name", "from", "please"})
        or (term.plays({"filler"}) and has(terms[i + 1 : i + 2], "is"))
        or "adverb" in term.roles
    )


def _new_name(terms: Terms, *, replaces: bool, has_origin: bool) -> Terms:
    """Without the old name in "from A to B" and "B instead of A", and without a closing "please"."""
    if replaces or has_origin:
        turns = [i for i, term in enumerate(terms) if "to" in term.roles and not term.capital]
        if len(turns) != 1:
            return []
        terms = terms[turns[0] + 1 :]
    end = find(terms, "instead")
    while end and (
        terms[end - 1].text in ".!?"
        or (terms[end - 1].plays({"please", "thanks", "change", "adverb"}) and not terms[end - 1].capital)
    ):
        end -= 1
    return terms[:end]


def _is_name(value: Terms, clause: Terms) -> bool:
    said = unmarked(value)
    if len(said) == 1 and ("quoted" in said[0].roles or (len(value) == 3 and value[0].text == value[2].text)):
        return True
    shouted = spelled(clause).isupper()
    capitals = all(term.capital or term.plays({"filler"}) or term.text in "&." for term in value)
    return (
        bool(said)
        and len(said) <= 8
        and capitals
        and said[-1].capital
        and not shouted
        and (said[0].capital or said[0].key == "the")
        and not has(said[:1], "digits")
    )


def _goes_on(tail: Terms) -> bool:
    """Whether the next clause may be the rest of a name, as in "Thunder and Lightning"."""
    if not tail or is_courtesy(tail) or only(tail, IDLE):
        return False
    small = [term for term in tail if not term.capital]
    about = ("field", "name", "round", "action", "withdraw", "not", "join", "last_time", "digits")
    return not (
        has(tail[:1], "i", "pronoun", "field", "my")
        or has(small, *about)
        or (is_lone_value(tail) and not tail[-1].capital)
    )


def _read_introduction(value: Terms, mood: Mood, notes: Notes) -> bool:
    value = _new_name(value, replaces=False, has_origin=False)
    if (
        not value
        or not value[0].capital
        or not _is_name(value, value)
        or mood.hedged
        or (value[0].plays(IDLE) and len(value[0].text) > 1)
    ):
        return False
    # One word after "I am" may as well be a nation.
    (notes.state if len(unmarked(value)) > 1 else notes.doubt)("player", value, hint=True)
    return True
