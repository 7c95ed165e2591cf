"""From everything that a mail says to one order, with a question for each contradiction."""

from bot.mailtext import Envelope
from bot.reading.notes import Notes
from bot.reading.problems import Code, problem
from bot.reading.reading import MailKind, Reading
from bot.reading.terms import has
from bot.reading.values import Pointer
from bot.rules.dirty import Action
from bot.rules.names import name_key
from bot.rules.orders import Attack, CancelAttack, Enter, Order, Withdraw
from bot.rules.rulebook import Problem

_MOST_PROBLEMS = 20
_OF_DIRTY = (Code.DIRTY_NEEDS_FACTIO, Code.TWO_DIRTY_ACTIONS, Code.FACTIO_NOT_RACING)


def weigh(notes: Notes) -> Reading:
    dirty = _dirty(notes)
    if notes.retracted and notes.withdrawal:
        notes.ask(Code.UNCLEAR_WITHDRAWAL, notes.withdrawal)
        notes.withdrawal = ""
    fields, problems = _fields(notes)
    problems += notes.problems
    commanded = bool(notes.attacks or notes.cancels or notes.withdrawal or notes.asks)
    entry = (
        notes.same_as_last_time
        or bool(fields.keys() - {"player"})
        or (bool(fields) and not commanded)
        or any(each.field or (each.code == Code.UNCLEAR_LINE and not commanded) for each in problems)
    )
    if notes.withdrawal and (entry or notes.attacks):
        return Reading(
            Envelope(),
            MailKind.ENTRY if entry else MailKind.UNKNOWN,
            problems=(problem(Code.WITHDRAWAL_WITH_ORDER),),
        )
    name = str(fields.pop("player", ""))
    orders: list[Order] = (
        [Enter(fields, notes.same_as_last_time)] if fields or notes.same_as_last_time else []
    )
    orders += [*map(CancelAttack, notes.cancels[:1]), *([dirty] if dirty else [])]
    orders += [Withdraw()] if notes.withdrawal else []
    if entry:
        kind = MailKind.ENTRY
    elif notes.withdrawal:
        kind = MailKind.WITHDRAW
    elif dirty or notes.cancels or any(each.code in _OF_DIRTY for each in problems):
        kind = MailKind.DIRTY
    else:
        kind = notes.asks or MailKind.UNKNOWN
    asked = tuple(dict.fromkeys(problems))[:_MOST_PROBLEMS]
    return Reading(Envelope(), kind, tuple(orders), name if entry or orders else "", asked)


def _fields(notes: Notes) -> tuple[dict[str, str | int], list[Problem]]:
    _weigh_hints(notes)
    fields: dict[str, str | int] = {}
    problems: list[Problem] = []
    for line in sorted(notes.rulebook.form, key=lambda line: bool(line.in_final_for)):
        unclear = problem(Code.UNCLEAR_VALUE, line.name)
        said = [
            fields.get(line.in_final_for or "", unclear) if value is Pointer.SAME else value
            for value in notes.values.get(line.name, [])
        ]
        values = {name_key(str(value)): value for value in reversed(said) if isinstance(value, str | int)}
        if wrong := [value for value in said if isinstance(value, Problem)]:
            problems.append(wrong[0])
        elif len(values) > 1:
            problems.append(
                problem(Code.GIVEN_TWICE, line.name, " / ".join(map(str, reversed(values.values()))))
            )
        elif values:
            (fields[line.name],) = values.values()
    gap = any(line.name not in notes.values for line in notes.rulebook.form)
    if notes.strays and gap and not notes.attacks and not notes.withdrawal:
        notes.ask(Code.UNCLEAR_LINE, " / ".join(notes.strays))
    return {line.name: fields[line.name] for line in notes.rulebook.form if line.name in fields}, problems


def _weigh_hints(notes: Notes) -> None:
    guesses = [(name, terms) for name, terms in notes.guesses if name not in notes.values]
    whole = len({*notes.values, *(name for name, _ in guesses)}) >= 3
    for name, terms in guesses:
        if whole:
            notes.state(name, terms)
        else:
            notes.doubt(name, terms, hint=True)
    sure = {name for name, values in notes.hints.items() if not isinstance(values[0], Problem)}
    entering = bool(notes.values) or len(sure) > 1 or notes.same_as_last_time
    commanded = bool(notes.attacks or notes.cancels or notes.withdrawal)
    for name, values in notes.hints.items():
        if name not in notes.values and (entering or (commanded and name == "player" and name in sure)):
            notes.values[name] = values
    given = {getattr(notes.line(name), "in_final_for", None) for name in notes.values} | notes.values.keys()
    for name, terms in notes.wishes:
        if name not in given:
            notes.doubt(name, terms)
    if "factio" in sure and entering:
        notes.strays = [stray for stray in notes.strays if not has(notes.words.terms(stray), "factio")]


def _dirty(notes: Notes) -> Attack | None:
    if len(set(notes.cancels)) > 1:
        notes.ask(Code.UNCLEAR_DIRTY)
        notes.cancels = []
    if not notes.attacks:
        return None
    actions = {action for attack in notes.attacks for action in attack.actions}
    colours = {colour for attack in notes.attacks for colour in attack.factiones}
    rounds = {name for attack in notes.attacks for name in attack.rounds}
    if not colours and notes.values.keys() <= {"player", "factio"}:
        # Below "Sabotage", "Factio: red" may name the victim, so it must not change the writer's own.
        notes.values.pop("factio", None)
        notes.hints.pop("factio", None)
    colours = colours or {colour for detail in notes.details for colour in detail.factiones}
    rounds = rounds or {name for detail in notes.details for name in detail.rounds}
    if (
        notes.retracted
        or any(each.code == Code.UNCLEAR_DIRTY for each in notes.problems)
        or rounds & {"all", "early", "?"}
    ):
        notes.ask(Code.UNCLEAR_DIRTY, notes.attacks[0].text)
        notes.problems = [
            *{
                each.code if each.code == Code.UNCLEAR_DIRTY else each: each for each in notes.problems
            }.values()
        ]
        notes.cancels = []
    elif len(actions) > 1 or len(rounds) > 1 or (len(colours) > 1 and len(notes.attacks) > 1):
        notes.ask(Code.TWO_DIRTY_ACTIONS)
    elif len(colours) != 1:
        notes.ask(Code.DIRTY_NEEDS_FACTIO, *actions)
    elif not colours <= set(notes.rulebook.factiones):
        notes.ask(Code.FACTIO_NOT_RACING, *colours)
    else:
        return Attack(Action(*actions), colours.pop(), rounds.pop() if rounds else None)
    return None
