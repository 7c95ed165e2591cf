"""A clause that gives a name: "my driver is Diocles", "rename my chariot to Fulmen"."""

from bot.reading.clauses import Mood
from bot.reading.courtesy import is_courtesy
from bot.reading.notes import Notes
from bot.reading.terms import HEDGES, IDLE, Tokens, find, has, only, spelled, unmarked

LEAD = IDLE | {"change", "request", "name", "greeting", "thanks", "entry", "yes", "agree"}
_OTHER_MATTERS = ("field", "name", "round", "action", "withdraw", "not", "join", "last_time", "digits")


def read_name(name: str, terms: Tokens, place: int, tail: Tokens, mood: Mood, notes: Notes) -> bool:
    """`place` is where the label begins."""
    end = next((i for i in range(place + 1, len(terms)) if not _continues_label(terms, i)), len(terms))
    lead, link = terms[:place], terms[place:end]
    changing = has(terms[:end], "change") or (has(unmarked(terms)[-1:], "change") and has(link, "to"))
    replacing = has(link[-1:], "from") or (
        changing and not has(link[1:], "to", "is") and link[-1].text != ":"
    )
    value = _trimmed(_after_old_name(terms[end:]) if replacing else terms[end:])
    if not value and has(lead[-3:], "is") and has(lead[-2:], "my") and not has(lead[:1], "pronoun"):
        value, lead = lead[: find(lead, "is")], []
    denied = has(lead, "not", "past") or (has(value[:1], "not", "past") and not value[0].capital)
    # As in a signature's "Company name: Acme".
    anothers = "field" not in link[0].roles and bool(lead) and not lead[-1].roles and not has(link, "field")
    if denied or anothers or mood.asks(terms[:end]):
        return False
    named = _looks_like_name(value, terms)
    whole = not _goes_on(tail) and all(term.gap != "\n" for term in value[1:])
    sure = only(lead, LEAD) and not mood.hedged and whole
    linked = has(link, "is", "to") or changing or link[-1].text == ":" or " " in link[0].key
    if not value and not (replacing and unmarked(terms[end:])):
        notes.wishes += [(name, terms)] * changing
        return False
    if sure and named and (linked or value[0].roles.keys() <= {"quoted"}):
        notes.state(name, value, hint=not linked and bool(lead))
    elif sure and _may_be_name(value) and (changing or has(link, "called") or " " in link[0].key):
        notes.state(name, value)
    elif sure and _may_be_name(value):
        notes.guesses.append((name, value))
    else:
        begun = named or (
            linked and (_looks_like_name(value[:1], terms) or has(value[:1], "action", "withdraw"))
        )
        meant = changing or (begun and only(lead, LEAD | {"doubt"}))
        if (
            meant
            or named
            or has(terms, "same", "last_time")
            or (value and only(lead, LEAD) and not has(value, *HEDGES, "action"))
        ):
            notes.doubt(name, terms, hint=not meant)
        return meant
    return True


def read_introduction(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    value = _trimmed(terms[find(terms, "introduce") + 1 :])
    if mood.hedged or not _looks_like_name(value, terms) or (value[0].roles and len(value[0].text) > 1):
        return False
    # One word after "I am" may as well be a nation.
    if len(unmarked(value)) > 1:
        notes.state("player", value, hint=True)
    else:
        notes.doubt("player", value, hint=True)
    return True


def _continues_label(terms: Tokens, i: int) -> bool:
    term, before = terms[i], terms[i - 1]
    if term.text in ":=-–" or ("to" in term.roles and not term.key[:1].isalpha()):
        return True
    # As in "the name of my driver".
    genitive = has(terms[max(i - 3, 0) : i], "name") and not before.plays({"is"})
    if genitive and has(terms[i : i + 3], "field") and term.plays({"filler", "my", "field"}):
        return True
    if term.capital and not before.text.isupper():
        return False
    if term.plays({"filler", "my"}) and has(terms[i + 1 : i + 2], "is"):
        return True
    return term.plays({"is", "to", "name", "from", "please", "adverb"})


def _after_old_name(terms: Tokens) -> Tokens:
    turns = [i for i, term in enumerate(terms) if "to" in term.roles and not term.capital]
    return terms[turns[0] + 1 :] if len(turns) == 1 else []


def _trimmed(terms: Tokens) -> Tokens:
    """Without "instead of Pontius", and without a closing "please"."""
    end = find(terms, "instead")
    closing = {"please", "thanks", "change", "adverb"}
    while end and ((last := terms[end - 1]).text in ".!?" or (last.plays(closing) and not last.capital)):
        end -= 1
    return terms[:end]


def _looks_like_name(value: Tokens, clause: Tokens) -> bool:
    said = unmarked(value)
    if len(said) == 1 and ("quoted" in said[0].roles or (len(value) == 3 and value[0].text == value[2].text)):
        return True
    if not 0 < len(said) <= 8 or spelled(clause).isupper() or has(value[:1], "digits", "mark"):
        return False
    capitals = all(term.capital or term.plays({"particle"}) or term.text in "&." for term in value)
    return capitals and said[-1].capital and (said[0].capital or (len(said[0].key) > 1 and len(said) == 2))


def _may_be_name(value: Tokens) -> bool:
    """Without capitals to go by."""
    unknown = not any(term.plays(IDLE | HEDGES) for term in value)
    return 0 < len(value) <= 4 and unknown and not value[0].roles and len({t.capital for t in value}) == 1


def _goes_on(tail: Tokens) -> bool:
    """Whether the next clause may be the rest of a name, as in "Thunder and Lightning"."""
    if not tail or is_courtesy(tail) or only(tail, IDLE) or has(tail[:1], "i", "pronoun", "field", "my"):
        return False
    return not has([term for term in tail if not term.capital], *_OTHER_MATTERS, "factio")
