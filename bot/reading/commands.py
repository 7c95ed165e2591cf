"""A clause that orders something other than a field: a dirty action, a withdrawal, the status."""

from itertools import pairwise

from bot.reading.clauses import Mood
from bot.reading.notes import Attack, Notes
from bot.reading.problems import Code
from bot.reading.reading import MailKind
from bot.reading.terms import IDLE, Tokens, find, has, meanings, only, spelled, unmarked

_POLITE = IDLE | {"greeting", "thanks", "farewell", "yes", "agree"}
_IN_ATTACKS = _POLITE | {"action", "dirty", "target", "factio", "round", "field", "change"}
_IN_WITHDRAWALS = _POLITE | {"withdraw", "entry", "from", "cancel"}


def read_command(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    if has(terms, "action", "dirty"):
        return (
            _read_cancelling(terms, mood, notes)
            if has(terms, "cancel", "withdraw")
            else _read_attack(terms, mood, notes)
        )
    if has(terms, "withdraw", "take_part") or (has(terms, "cancel") and has(terms, "entry")):
        return _read_withdrawal(terms, mood, notes)
    if (
        has(terms, "struck")
        and has(terms, "factio")
        and only(terms, _IN_ATTACKS | {"struck"})
        and not mood.asked
    ):
        # "I want the reds sabotaged", unless it is "the reds sabotaged me".
        if not has(terms, "my") and has(terms[:1], "i", "filler", "please"):
            notes.ask(Code.UNCLEAR_DIRTY, spelled(terms))
        return False
    if has(terms, "last_time"):
        return _read_repeat(terms, mood, notes)
    if has(terms, "status", "help") and only(
        terms, _POLITE | {"status", "help", "entry", "question", "request", "field", "change"}
    ):
        if not has(terms[: find(terms, "status", "help")], "thanks"):
            notes.asks = notes.asks or (MailKind.STATUS if has(terms, "status") else MailKind.HELP)
        return True
    if has(terms, "cancel") and only(terms, _POLITE | {"cancel"}) and not mood.asked:
        notes.retracted = True
        notes.ask(Code.UNCLEAR_DIRTY, spelled(terms))
        return True
    if has(terms, "round", "factio") and only(terms, _POLITE | {"target", "round", "factio", "field", "not"}):
        sure = not has(terms, "not", "i") and not mood.asked
        if sure or (has(terms, "not") and has(terms, "round")):
            notes.details.append(_attack(terms) if sure else Attack([], [], ["?"], spelled(terms)))
        return sure
    return False


def _attack(terms: Tokens) -> Attack:
    return Attack(
        meanings(terms, "action"), meanings(terms, "factio"), meanings(terms, "round"), spelled(terms)
    )


def _is_talk(terms: Tokens, mood: Mood) -> bool:
    """A question, a refusal or a tale, which needs no question in return."""
    asked = (mood.asked and mood.last and not mood.requested) or has(unmarked(terms), "question")
    return asked or has(terms, "not", "past")


def _is_firm(terms: Tokens, mood: Mood) -> bool:
    own_subject = has(terms[:2], "i") or any(term.key in ("please", "bitte") for term in terms[:1])
    return not mood.asked and not mood.hedged and (not mood.loose or own_subject)


def _read_attack(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    if not has(terms, "factio"):
        terms = [notes.words.respelt(term, "factio", "colour") for term in terms]
    if _is_talk(terms, mood):
        if has(terms, "no_more") and not mood.asked:
            notes.ask(Code.UNCLEAR_DIRTY, spelled(terms))
        return False
    said = terms[: find(terms, "instead", "if") or None]
    attack, verb = _attack(said), find(said, "action", "dirty")
    known = only(said, _IN_ATTACKS)
    if known and not attack.factiones and (terms[-1].text in ":-" or not attack.actions or has(said, "yes")):
        return True
    if known and attack.actions and _is_firm(terms, mood) and _strikes(said, verb):
        notes.attacks.append(attack)
        return True
    opens = only(said[:verb], _POLITE | {"doubt", "request", "round"}) and not has(said[verb:], "is")
    own = has(said[:verb], "i") or any(term.text == ":" for term in said[verb : verb + 2])
    meant = (opens or own or known) if attack.factiones else (opens and own)
    if meant and (own or not _befalls_writer(said)):
        notes.ask(Code.UNCLEAR_DIRTY, spelled(terms))
    return False


def _strikes(terms: Tokens, verb: int) -> bool:
    """Whether the writer is the attacker, and the colour the victim."""
    if _befalls_writer(terms) or (has(terms, "boast") and has(terms, "future") and not has(terms, "field")):
        return False
    if has(terms[:verb], "factio"):
        writer = has(terms[: find(terms, "factio")], "i", "please") or has(terms[verb:], "i")
        return "verb_last" in terms[verb].roles and writer
    described = any(
        "is" in t.roles and not t.plays({"filler", "and"}) for t in terms[find(terms, "action") :]
    )
    return not described and not has(terms[:verb], "field")


def _befalls_writer(terms: Tokens) -> bool:
    """As in "the reds sabotage me" and "the murder of my driver"."""
    after = terms[find(terms, "action") + 1 :]
    return has(after[:1], "my") or any("my" in a.roles and "field" in b.roles for a, b in pairwise(after))


def _read_cancelling(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    if _is_talk(terms, mood) or _befalls_writer(terms):
        return False
    rounds = meanings(terms, "round")
    one_round = len(rounds) <= 1 and not {"all", "early"} & set(rounds)
    if only(terms, _IN_ATTACKS | {"cancel", "withdraw", "from"}) and _is_firm(terms, mood) and one_round:
        notes.retracted |= bool(notes.attacks)
        notes.cancels.append(rounds[0] if rounds else None)
        return True
    notes.ask(Code.UNCLEAR_DIRTY, spelled(terms))
    return False


def _read_withdrawal(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    said = terms
    if not has(terms, "withdraw", "cancel"):
        # "I cannot take part" is a withdrawal through its one negation.
        denials = [term for term in terms if "not" in term.roles and term.key not in ("ne", "n")]
        if len(denials) != 1 or not has(terms[: find(terms, "take_part") + 2], "not"):
            return False
        said = [term for term in terms if not term.plays({"not", "take_part"})]
    if _is_talk(said, mood):
        return False
    # "Retiro" and "withdraw" take any object, and only the writer's chariot or entry makes it a withdrawal.
    known = all(t.plays(_IN_WITHDRAWALS) or t.roles.get("field") in ("chariot", "factio") for t in said)
    vague = any(t.key in ("it", "that", "this", "order", "lo") for t in said) or (
        has(said, "is") and not has(said, "i")
    )
    if known and not vague and _is_firm(terms, mood):
        notes.withdrawal = spelled(terms)
        return True
    if known or has(terms[:3], "i", "please", "withdraw", "request"):
        notes.ask(Code.UNCLEAR_WITHDRAWAL, spelled(terms))
    return False


def _read_repeat(terms: Tokens, mood: Mood, notes: Notes) -> bool:
    if _is_talk(terms, mood):
        return False
    if only(terms, _POLITE | {"last_time", "same", "entry", "take_part"}) and _is_firm(terms, mood):
        notes.same_as_last_time = True
        return True
    return False
