"""Renders mails and pages. Each mail is one HTML template, whose title is its subject."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import css_inline
import jinja2
import lxml.etree

from bot.notices.mails import Letter
from bot.notices.notice import Notice
from bot.notices.views import GamesView, Views
from bot.reports.plain import plain_text
from bot.reports.story import ToldRound, tell
from bot.reports.wording import TEMPLATES, Wording

T = TypeVar("T")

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
        self._own = Wording(folder) if folder else None

    def page(self, template: str, values: Mapping[str, Any], views: Views | None = None) -> str:
        return self._attempt(template, lambda wording: wording.render(template, values, views))

    def mail(self, letter: Letter, views: Views) -> Rendered:
        template = f"mail/{letter.code}.html"
        return self._attempt(
            template, lambda wording: _as_mail(wording.render(template, vars(letter), views))
        )

    def words(self, template: str, values: Mapping[str, Any], views: Views | None = None) -> str:
        """A template as plain text."""
        return _as_mail(f"<body>{self.page(template, values, views)}").text.strip()

    def say(self, notices: Sequence[Notice], views: Views) -> str:
        return self.words("parts/notices.html", {"notices": notices}, views)

    def line(self, notices: Sequence[Notice], views: Views) -> str:
        return " ".join(self.say(notices, views).split())

    def stories(self, games: GamesView, history: Sequence[Mapping[str, Any]]) -> list[ToldRound]:
        return self._attempt("story", lambda wording: tell(wording.environment, games, history))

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
                yield (
                    f"{name} replaces no template. Give it a built-in one's path, like mail/results.html. "
                    "CHANGELOG.md says which have moved."
                )
                continue
            try:
                blocks = self._own.environment.get_template(name).blocks
            except (jinja2.TemplateError, UnicodeError) as error:
                yield self._describe(name, error)
                continue
            if name.startswith("notices/"):
                known = _built_in().environment.get_template(name).blocks
                for block in blocks.keys() - known.keys():
                    yield f"{name}: the block {block} replaces none. Give it a built-in one's name."
                if not blocks:
                    yield f"{name} holds no block, and so replaces nothing. Copy one from the built-in file."

    def _attempt(self, template: str, work: Callable[[Wording], T]) -> T:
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


def _as_mail(html: str) -> Rendered:
    html = re.sub(r"\n\s+", "\n", html).strip()
    document = lxml.etree.HTML(html)
    subject = " ".join(document.findtext("head/title", "").split())
    return Rendered(subject, plain_text(document[-1]), _CLASS.sub(r"\1", _INLINER.inline(html)))


@cache
def _built_in() -> Wording:
    return Wording()
