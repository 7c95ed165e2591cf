"""The vocabulary, as read from the templates."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.mailtext.phrases import fold
from bot.reading.terms import TOKEN, Token, Tokens

_SETTINGS = ("form", "bot", "history", "subject", "machines")
_MARKS = {"?": {"mark": "", "question": ""}}


@cache
def common() -> Mapping[str, Any]:
    return tomllib.loads(files("bot.templates").joinpath("words.toml").read_text("utf-8"))


@cache
def words_of(rulebook: str) -> "Words":
    own = files("bot.templates").joinpath("rulebooks").joinpath(rulebook).joinpath("words.toml")
    return Words(tomllib.loads(own.read_text("utf-8")) if own.is_file() else {})


class Words:
    def __init__(self, own: Mapping[str, Any]) -> None:
        self._roles: dict[str, dict[str, str]] = {}
        self._beginnings: set[str] = set()
        self._spellings: dict[tuple[str, ...], list[str]] = {}
        self._cues: dict[frozenset[str], int] = {}
        for role, meaning, phrase in (*_entries(common()), *_entries(own)):
            keys = [fold(word) for _, word in TOKEN.findall(phrase)]
            if role == "tactics":
                self._cues[frozenset(keys)] = int(meaning)
                for each in (keys, *([key] for key in keys)):
                    self._learn(each, "manoeuvre", "")
            else:
                self._learn(keys, role, meaning)

    def _learn(self, keys: list[str], role: str, meaning: str) -> None:
        self._roles.setdefault(" ".join(keys), {})[role] = meaning
        self._beginnings.update(" ".join(keys[:n]) for n in range(1, len(keys)))

    def terms(self, line: str) -> list[Token]:
        tokens: list[tuple[str, str]] = TOKEN.findall(line.strip())
        keys = [fold(word) for _, word in tokens]
        terms, start = [], 0
        while start < len(tokens):
            end, roles = self._phrase_at(keys, start)
            gap, text = tokens[start]
            if end > start + 1:
                text += "".join(map("".join, tokens[start + 1 : end]))
            terms.append(Token(text, gap, " ".join(keys[start:end]), roles))
            start = end
        return terms

    def _phrase_at(self, keys: list[str], start: int) -> tuple[int, Mapping[str, str]]:
        phrase = keys[start]
        end, roles = start + 1, self._roles.get(phrase)
        if roles and "numero" in roles:
            after = end + (keys[end : end + 1] in (["."], ["°"]))
            if after < len(keys) and keys[after].isdecimal():
                return after, {"filler": ""}
        reach = end
        while phrase in self._beginnings and reach < len(keys):
            phrase, reach = f"{phrase} {keys[reach]}", reach + 1
            if phrase in self._roles:
                end, roles = reach, self._roles[phrase]
        if roles:
            return end, roles
        if keys[start].isdecimal():
            return end, {"digits": keys[start]}
        return end, {} if keys[start][:1].isalnum() else _MARKS.get(keys[start], {"mark": ""})

    def respelt(self, term: Token, *roles: str) -> Token:
        """An unknown word as the one word of these roles that it nearly is, or else as it was."""
        if term.roles or not 4 <= len(term.key) <= 20:
            return term
        if roles not in self._spellings:
            self._spellings[roles] = [key for key, known in self._roles.items() if known.keys() & set(roles)]
        slips = 1 if len(term.key) < 9 else 2
        found = process.extract(term.key, self._spellings[roles], scorer=OSA.distance, score_cutoff=slips)
        near = [key for key, _, _ in found if _slip_of(term.key, key)]
        if len({tuple(self._roles[key].get(role) for role in roles) for key in near}) != 1:
            return term
        return term._replace(key=near[0], roles=self._roles[near[0]])

    def tactics(self, terms: Tokens) -> set[int]:
        said = {word for term in terms if "round" not in term.roles for word in term.key.split()}
        met = [cue for cue in self._cues if cue <= said] if any("manoeuvre" in t.roles for t in terms) else []
        return {self._cues[cue] for cue in met if not any(cue < other for other in met)}


def _slip_of(typed: str, known: str) -> bool:
    """One other letter in a short word makes another word: "note" is not "nome"."""
    return typed[0] == known[0] and (len(known) > 4 or set(typed) == set(known))


def _entries(tables: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    for name, table in tables.items():
        for role, listed in table.items() if name not in _SETTINGS else ():
            for meaning, text in listed.items() if isinstance(listed, dict) else [("", listed)]:
                yield from ((role, meaning, phrase.strip()) for phrase in text.split(",") if phrase.strip())
