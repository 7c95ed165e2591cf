"""The press renders the templates. Each mail is one HTML template, whose title is its subject."""

import re
import tomllib
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import css_inline
import jinja2
import lxml.html
from roman import toRoman

from bot.reports import dates
from bot.reports.plain import plain_text
from bot.reports.story import ToldRound, tell
from bot.rules import dirty
from bot.rules.round import winner
from bot.rules.rulebook import Problem, Rulebook

T = TypeVar("T")

TEMPLATES = Path(str(files("bot.templates")))
_INLINER = css_inline.CSSInliner(load_remote_stylesheets=False, minify_css=True)
# Once the style is inline, classes are dead weight, and lists hold back large posts.
_CLASS = re.compile(r'(<[^<>]*?) class="[^"]*"')


@dataclass(frozen=True)
class Rendered:
    subject: str
    text: str
    html: str


class Renderer:
    """Where an editor's own templates fail, the built-in ones serve, and `failures` says why."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.failures: list[str] = []
        self._own = _environment(folder, TEMPLATES) if folder else None

    def page(self, template: str, facts: Mapping[str, Any]) -> str:
        return self._render(template, facts, str)

    def letter(self, template: str, facts: Mapping[str, Any]) -> Rendered:
        return self._render(f"mail/{template}.html", facts, _letter)

    def words(self, template: str, facts: Mapping[str, Any]) -> str:
        """A template as plain text."""
        return self._render(template, facts, lambda html: _letter(f"<body>{html}").text.strip())

    def line(self, template: str, facts: Mapping[str, Any]) -> str:
        return " ".join(self.words(template, facts).split())

    def problem(self, book: Rulebook, problem: Problem) -> str:
        return self.line("parts/problem.html", {"games": {"book": book}, "problem": problem})

    def stories(self, games: Mapping[str, Any], history: Sequence[Mapping[str, Any]]) -> list[ToldRound]:
        return self._attempt("story", lambda environment: tell(environment, games, history))

    def fail(self, failure: str) -> None:
        self.failures.append(failure)

    def faults(self) -> Iterator[str]:
        """What can be seen to be wrong with the editor's folder before anything is rendered."""
        if not (self.folder and self._own):
            return
        for name in jinja2.FileSystemLoader(self.folder).list_templates():
            if any(part.startswith(".") for part in name.split("/")):
                continue
            if name.endswith(".toml") or not (TEMPLATES / name).is_file():
                yield f"{name} replaces no template. Give it a built-in one's path, like mail/results.html."
                continue
            try:
                self._own.get_template(name)
            except (jinja2.TemplateError, UnicodeError) as error:
                yield self._describe(name, error)

    def _render(self, template: str, facts: Mapping[str, Any], finish: Callable[[str], T]) -> T:
        return self._attempt(
            template, lambda environment: finish(environment.get_template(template).render(facts))
        )

    def _attempt(self, template: str, work: Callable[[jinja2.Environment], T]) -> T:
        if self._own:
            try:
                return work(self._own)
            except Exception as error:
                self.fail(self._describe(template, error))
        return work(_built_in())

    def _describe(self, template: str, error: Exception) -> str:
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if self.folder and (file := Path(frame.filename)).is_relative_to(self.folder):
                return f"{file.relative_to(self.folder).as_posix()}, line {frame.lineno}: {error}"
        return f"{template}: {error}"


def _letter(html: str) -> Rendered:
    html = re.sub(r"\n\s+", "\n", html).strip()
    document = lxml.html.document_fromstring(html)
    subject = " ".join(document.findtext("head/title", "").split())
    return Rendered(subject, plain_text(document[-1]), _CLASS.sub(r"\1", _INLINER.inline(html)))


@cache
def _built_in() -> jinja2.Environment:
    return _environment(TEMPLATES)


def _environment(*folders: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=jinja2.select_autoescape(["html", "wiki"]),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        # An editor's mended template takes effect without a restart.
        auto_reload=len(folders) > 1,
    )
    environment.filters |= {
        "day": dates.day,
        "hour": dates.hour,
        "when": dates.when,
        "roman": toRoman,
        "roman_date": dates.roman_date,
        "roman_year": dates.roman_year,
    }
    environment.globals |= {
        # The reader knows a filled-in form by the lines that frame it.
        "form_frame": tomllib.loads((TEMPLATES / "words.toml").read_text(encoding="utf-8"))["form"],
        "success_percent": dirty.SUCCESS_PERCENT,
        "fines_for_a_ban": dirty.FINES_FOR_A_BAN,
        "tell": tell,
        "winner": winner,
    }
    return environment
