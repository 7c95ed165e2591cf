"""The loose reader: guesses at what the talk in a mail orders. Nothing that it finds is ever certain."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reading.claims import ANY_NAME, Claim
from bot.reading.labels import Form
from bot.reading.names import unwrapped
from bot.reading.patterns import Match, patterns_in, search, tags_of
from bot.reading.problems import Code, problem
from bot.reading.prose import Sentence
from bot.reading.reading import Doubt, Extra
from bot.reading.rounds import tactics_by_round
from bot.reading.scene import Scene, colour_of, standing_in
from bot.reading.strict import attack, one_round
from bot.reading.tokens import Token, Tokens, has, meanings, only, unmarked
from bot.reading.values import in_range, racing_factio, value_of
from bot.rules.names import name_key, name_problem
from bot.rules.orders import CancelAttack
from bot.rules.rulebook import FACTIO, FieldKind, Problem

_NEAR = 14
# These are found wherever they stand, since a question or a denial is just what they are made of.
_SIGNS = ("status", "help", "leaving", "another_person", "quoting", "retract", "unsure")
_CUES = {"field.driver": "driver", "drives": "driver", "reins": "driver", "driven": "driver", "field.chariot": "chariot"}


def guess(sentences: Sequence[Sentence], form: Form, scene: Scene) -> list[Claim]:
    everything = [token for sentence in sentences for token in sentence.tokens]
    named = [token for token in everything if token.plays("factio", "round", "action", "dirty", "regret", "watching", "field.tactics")]
    around = list({tuple(token.roles.items()): token for token in named}.values())
    claims: list[Claim] = []
    for sentence in sentences:
        found = _Guesses(sentence, around, form, scene).claims()
        text = sentence.text[:200]
        claims += [replace(each, text=text, place=sentence.place, doubt=Doubt.TALK) for each in found]
    return claims


class _Guesses:
    """The guesses at one sentence. A token that one guess has used is not there for the next."""

    def __init__(self, sentence: Sentence, around: Tokens, form: Form, scene: Scene) -> None:
        self._tokens, self._topic = sentence.tokens, sentence.topic
        self._around, self._form, self._scene = around, form, scene
        self._tags = tags_of(sentence.tokens)
        self._used: set[int] = set()
        self._placed: set[str] = set()

    def claims(self) -> list[Claim]:
        for match in list(self._search("idle")):
            self._use(match)
        found = [Claim(what) for what in _SIGNS if any(self._search(what))]
        found += [Claim("wish")] * any(self._meant("wish"))
        steps = (self._extras, self._names, self._commands, self._attacks, self._choices, self._factio, self._spare_names)
        orders = [claim for step in steps for claim in step()]
        return found + orders + ([] if any(not claim.weak and claim.what != "mention" for claim in orders) else list(self._short_answer()))

    def _search(self, what: str) -> Iterator[Match]:
        matches = search(patterns_in("sentences.toml")[what], self._tokens, self._tags)
        return (match for match in matches if match.value not in self._used)

    def _meant(self, what: str) -> Iterator[Match]:
        return (match for match in self._search(what) if not self._tokens[match.value].plays("hedged"))

    def _use(self, match: Match) -> Tokens:
        self._used.update(range(match.start, match.end))
        return self._tokens[match.start : match.end]

    def _near(self, at: int, role: str) -> list[int]:
        """The free tokens of a role that are meant: first those after a place, then those before it."""
        places = (*range(at + 1, min(at + _NEAR, len(self._tokens))), *range(at - 1, max(at - _NEAR, -1), -1))
        free = (i for i in places if i not in self._used and self._tokens[i].plays(role))
        return [i for i in free if self._tokens[i].roles.get("hedged", "if") == "if"]

    def _extras(self) -> Iterator[Claim]:
        for extra in Extra:
            for match in self._meant(extra.value):
                self._use(match._replace(end=len(self._tokens)) if extra is Extra.SECOND_CHARIOT else match)
                yield Claim("extra", extra)
                break

    def _names(self) -> Iterator[Claim]:
        kinds = ("named", "driver", "chariot", "player", "replaced", "small_name", "weak_driver", "weak_chariot")
        for kind in kinds:
            for match in self._meant(kind):
                span, token = self._tokens[match.start : match.end], self._tokens[match.value]
                if match.start in self._used and span[0].plays("field"):
                    continue
                if field := self._field_named(kind.removeprefix("weak_"), span, token):
                    self._used.update((match.value, *(match.start + i for i, t in enumerate(span) if t.plays("field"))))
                    name = unwrapped(self._form.words.tokens(token.text))[0]
                    weak = kind.startswith(("weak", "small")) and not has(span, "change", "called")
                    self._placed.add(field)
                    yield Claim(field, name_problem(field, name) or name, weak=weak)

    def _field_named(self, kind: str, span: Tokens, name: Token) -> str | None:
        if kind in self._form.lines:
            return kind
        if kind != "replaced":
            return next((field for field in meanings(span, "field") if self._form.is_name(field)), None)
        return standing_in(" ".join(token.text for token in span if token is not name), self._scene)

    def _spare_names(self) -> Iterator[Claim]:
        """Names that no pattern has placed, and mentions of the two fields, for the whole mail to match up."""
        for i, token in enumerate(self._tokens):
            if field := token.plays("proper") and standing_in(token.text, self._scene):
                yield Claim("mention", field) if not self._is_renamed(token, field) else Claim(field, token.text, weak=True)
            elif token.plays("field.driver", "field.chariot"):
                yield Claim("mention", token.roles["field"])
        for match in self._meant("spare_name"):
            self._used.add(match.value)
            name = unwrapped(self._form.words.tokens(self._tokens[match.value].text))[0]
            if not name_problem("", name) and not standing_in(name, self._scene):
                yield Claim(self._cued(match.value) or ANY_NAME, name, weak=True)

    def _is_renamed(self, token: Token, field: str) -> bool:
        """As "Diocles the Younger" is, where Diocles stands."""
        return name_key(token.text).startswith(name_key(str(self._scene.entry[field])))

    def _cued(self, at: int) -> str | None:
        """The field of the nearest cue in the sentence that no other name has taken."""
        near = sorted(range(max(at - 8, 0), min(at + 5, len(self._tokens))), key=lambda i: abs(i - at + 0.4))
        for i in near:
            field = next((field for role, field in _CUES.items() if self._tokens[i].plays(role)), None)
            if field and field not in self._placed:
                self._placed.add(field)
                return field
        return None

    def _commands(self) -> Iterator[Claim]:
        regretted = self._scene.action or has(self._around, "regret")
        kinds = ("reinstate", "cancel", *["refusal"] * bool(regretted), *["cancel_it"] * bool(self._scene.action))
        for kind in kinds:
            for match in self._meant(kind):
                self._use(match)
                rounds = [self._tokens[i].roles["round"] for i in self._near(match.value, "round")[:1]]
                yield Claim(kind) if kind == "reinstate" else Claim("cancel", CancelAttack(one_round(rounds)))
        excuses = {"absent": ("watching",), "declining": ("action", "dirty")}
        for kind in ("same", "withdraw", *(k for k, roles in excuses.items() if not has(self._around, *roles))):
            for match in self._meant(kind):
                self._use(match)
                supposed = kind != "same" and "if" in self._tags
                yield Claim("unsure" if supposed else "same" if kind == "same" else "withdraw")

    def _attacks(self) -> Iterator[Claim]:
        for kind in ("attack", *["new_target"] * bool(self._scene.action)):
            for match in self._meant(kind):
                token = self._tokens[match.value]
                action = next((token.roles[r] for r in ("action", "struck", "means") if r in token.roles), self._scene.action)
                if token.plays("means") and has(self._around, "action"):
                    continue
                colours = meanings([token], "factio") or self._target(match.value)
                places = self._near(match.value, "round")[:1]
                self._used.update((match.value, *places))
                rounds = meanings([self._tokens[i] for i in places], "round")
                if not colours:
                    yield Claim("attack", problem(Code.DIRTY_NEEDS_FACTIO, None, action), weak=True)
                else:
                    rounds = rounds or self._round_elsewhere()
                    yield Claim("attack", attack(action, colours[0], rounds, self._form.book))

    def _target(self, at: int) -> list[str]:
        own = self._scene.entry.get(FACTIO.name)
        near = sorted(self._near(at, "factio"), key=lambda i: self._tokens[i].roles["factio"] == own)
        if near:
            self._used.add(near[0])
            return [self._tokens[near[0]].roles["factio"]]
        for i in self._near(at, "proper")[:2]:
            if colours := colour_of(self._tokens[i].text, self._scene, self._form):
                return colours
        return [colour for colour in meanings(self._around, "factio") if colour != own][-1:]

    def _round_elsewhere(self) -> list[str]:
        """As in "Sabotage the reds. Do it in the final"."""
        rounds = meanings([token for token in self._around if not token.plays("hedged")], "round")
        return rounds if len(rounds) == 1 and "round" not in self._tags and not has(self._around, "field.tactics") else []

    def _choices(self) -> Iterator[Claim]:
        for match in self._meant("rating"):
            names = meanings(self._tokens[match.start : match.end], "field")
            line = self._form.lines.get(names[0])
            if line and line.kind is FieldKind.RATING and match.start not in self._used:
                self._use(match)
                token = self._tokens[match.value]
                yield Claim(line.name, in_range(int(token.roles["numeral"]), line, token.text))
        if "tactics" in self._form.lines:
            sure = {match.value for match in self._meant("tactics")}
            places = {match.value: match.value in sure for match in self._meant("weak_tactics")}
            tokens = [t._replace(roles={}) if i in self._used else t for i, t in enumerate(self._tokens)]
            yield from tactics_by_round(tokens, places | dict.fromkeys(sure, True), self._form, self._scene)

    def _factio(self) -> Iterator[Claim]:
        for kind in ("factio", "weak_factio"):
            for match in self._meant(kind):
                self._used.add(match.value)
                colour = racing_factio(self._tokens[match.value].roles["factio"], FACTIO.name, self._form.book)
                yield Claim(FACTIO.name, colour, weak=kind != "factio")

    def _short_answer(self) -> Iterator[Claim]:
        """A bare value counts below a quoted line of the entry, or where it fits just one gap."""
        around = ("please", "thanks", "filler", "is", "i", "my", "to", "change", "choose", "yes", "no", "called", "will")
        said = [t for t in unmarked(self._tokens) if t.plays("numeral") or not t.plays(*around, "hedged", "want")]
        kinds = {"factio": FieldKind.FACTIO, "numeral": None, "manner": FieldKind.TACTICS, "proper": FieldKind.NAME}
        role = next((role for role in kinds if has(said, role)), None)
        if not role or not (self._topic or only(said, (role, "cue", "manoeuvre"))) or has(said, "hedged"):
            return
        value = said if role == "manner" else [token for token in said if token.plays(role)][-1:]
        lines = [self._form.lines[name] for name in self._topic or self._scene.gaps if name in self._form.lines]
        fitting = [f for f in lines if f.name != "player" and (f.kind is kinds[role] or (role == "numeral" and f.highest))]
        if not lines and self._scene.entry and role != "proper":
            fitting = [f for f in self._form.book.form if f.kind is (kinds[role] or FieldKind.TACTICS)][:1]
        if len(fitting) == 1 and not (role == "proper" and not self._topic and self._tokens[-1].text in "!?"):
            found, _ = value_of(fitting[0], value, self._form.book, self._form.words)
            yield Claim(fitting[0].name, found, weak=isinstance(found, Problem) and not lines)
        elif role != "proper" and len(self._tokens) < 3 and self._tokens[-1].text != "!":
            yield Claim("stray", problem(Code.UNCLEAR_LINE, None, value[0].text))
