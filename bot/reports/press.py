"""The press renders the templates. Each mail is one HTML template, whose title is its subject."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import css_inline
import jinja2
import lxml.html
from roman import toRoman

from bot.reports import dates
from bot.reports.plain import plain_text
from bot.rules import dirty

TEMPLATES = files("bot.templates")


@dataclass(frozen=True)
class Letter:
    subject: str
    text: str
    html: str


class Press:
    def __init__(self) -> None:
        self._built_in = _environment(str(TEMPLATES))
        self._inliner = css_inline.CSSInliner(load_remote_stylesheets=False)

    def page(self, template: str, facts: Mapping[str, Any]) -> str:
        return self._built_in.get_template(template).render(facts)

    def letter(self, template: str, facts: Mapping[str, Any]) -> Letter:
        html = re.sub(r"\n\s+", "\n", self.page(f"mail/{template}.html", facts)).strip()
        document = lxml.html.document_fromstring(html)
        subject = " ".join(document.findtext("head/title", "").split())
        return Letter(subject, plain_text(document[-1]), self._inliner.inline(html))

    def words(self, template: str, facts: Mapping[str, Any]) -> str:
        """A template as plain text, for the terminal."""
        return plain_text(lxml.html.document_fromstring(f"<body>{self.page(template, facts)}")[-1]).strip()


@cache
def _environment(*folders: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        auto_reload=False,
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
    }
    return environment
