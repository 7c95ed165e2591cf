"""The calendar of the games as an iCalendar file."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from bot.reports.renderer import Renderer


def ical(renderer: Renderer, games: Mapping[str, Any], deadline: datetime) -> str:
    import icalendar

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//ludi//chariot races//EN")
    calendar.add("version", "2.0")
    rounds = [(each["name"], each["start"], each["results"]) for each in games["rounds"]]
    for name, start, end in [(None, deadline, None), *rounds]:
        event = icalendar.Event()
        event.add("uid", f"{games['id']}.{name or 'deadline'}.{games['address']}")
        event.add("summary", renderer.line("parts/diary.html", {"games": games, "round": name}))
        for key, moment in (("dtstamp", games["now"]), ("dtstart", start), ("dtend", end)):
            if moment:
                event.add(key, moment.astimezone(UTC))
        calendar.add_component(event)
    return str(calendar.to_ical().decode())
