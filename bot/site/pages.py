"""Which files the website has."""

from collections.abc import Iterator
from typing import Any

from bot.notices.views import Views
from bot.reports.renderer import Renderer
from bot.rules.record import as_json
from bot.site.verifier import verifier

_OF_THE_CLUB = (
    "style.css",
    "replay.js",
    "list.html",
    "champions.html",
    "records.html",
    "rules.html",
    "dice.html",
)


def files(renderer: Renderer, public: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    def page(template: str, path: str, **facts: Any) -> tuple[str, bytes]:
        values = {**public, "root": "../" * path.count("/"), **facts}
        text = renderer.page(f"site/{template}", values, Views(facts["games"])).strip() + "\n"
        # A browser takes the byte order mark for UTF-8, even where the host names no charset.
        return path, text.encode("utf-8-sig" if path.endswith(".txt") else "utf-8")

    latest = public["editions"][0]
    for edition in public["editions"]:
        games = edition["games"]
        folder = f"games/{games.id}"
        for told in edition["history"]:
            name = told.record["round"]
            yield f"records/{games.id}/{name}.json", as_json(told.record).encode()
            for each in told.races:
                path = f"{folder}/{name}-{each.race['number']}.html"
                yield page("race.html", path, **edition, told=told, record=told.record, this=each)
        yield page("games.html", f"{folder}/index.html", **edition)
        yield page("watch.html", f"{folder}/watch.html", **edition)
        yield page("rules.html", f"{folder}/rules.html", **edition)
        yield page("results.wiki", f"{folder}/results.wiki.txt", **edition)
    for number, player in public["players"].items():
        yield page("player.html", f"players/{number}.html", **latest, player=player)
    for template in _OF_THE_CLUB:
        yield page(template, template, **latest)
    yield "verify.pyz", verifier()
    yield page("games.html", "index.html", **latest)
