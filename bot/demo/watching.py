"""A renderer that remembers what each mail said, for whoever plays its recipients."""

from pathlib import Path

from bot.notices.mails import Letter
from bot.notices.views import Views
from bot.reports.renderer import Rendered, Renderer

Letters = dict[str, tuple[Letter, Views]]
"""By the plain text of the mail."""


class WatchedRenderer(Renderer):
    def __init__(self, letters: Letters, folder: Path | None) -> None:
        super().__init__(folder)
        self._letters = letters

    def mail(self, letter: Letter, views: Views) -> Rendered:
        rendered = super().mail(letter, views)
        self._letters[rendered.text] = letter, views
        return rendered
