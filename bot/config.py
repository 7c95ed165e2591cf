"""The settings file, and plain words for whatever is wrong with it."""

import difflib
import ipaddress
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from zoneinfo import ZoneInfo, available_timezones

import email_validator
import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from bot.rules import bracket
from bot.rules.record import Terms
from bot.rules.shelf import DEFAULT, RULEBOOKS

_A_DATE = "write a date and a time, such as 2002-10-28 19:00:00"


class SettingsError(Exception):
    """The message names the file, the key and the cure."""


def checked_address(text: str) -> str:
    """The address in the form in which it is stored and compared. Raises ValueError."""
    try:
        checked = email_validator.validate_email(
            text.strip(), check_deliverability=False, allow_display_name=True, allow_smtputf8=False
        )
    except email_validator.EmailNotValidError as error:
        raise ValueError(f'"{text}" is not a mail address. {error}') from None
    return str(checked.ascii_email).lower()


def checked_zone(text: str) -> str:
    """The zone's name in its proper letter case. Raises ValueError."""
    if zone := _zones().get(text.strip().lower()):
        return zone
    raise ValueError(f'"{text}" is not a time zone: write a region and a city, such as "Europe/Rome"')


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


def _moment(value: object) -> object:
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", value.strip()):
        with suppress(ValueError):
            value = datetime.fromisoformat(value.strip())
    if not isinstance(value, datetime) or not 1900 < value.year < 3000:
        raise ValueError(f"{value} is not clear as a moment: {_A_DATE}")
    return value


def _line(text: str) -> str:
    if not text.strip() or not text.replace("\xa0", " ").isprintable():
        raise ValueError("write one line of text")
    return text.strip()


def _beside_settings(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context or "") / path.expanduser()


_any_case = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Address = Annotated[str, AfterValidator(checked_address)]
Line = Annotated[str, AfterValidator(_line)]
Moment = Annotated[datetime, BeforeValidator(_moment)]
Place = Annotated[Path, AfterValidator(_beside_settings)]
Command = Annotated[tuple[str, ...], Field(min_length=1)]
Count = Annotated[int, Field(ge=1)]


class Section(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, validate_default=True)


class Round(Section):
    start: Moment
    results: Moment


class Date(NamedTuple):
    key: str
    step: str
    round: int  # 0 for the invitations and the deadline
    when: datetime


class Games(Section):
    id: str
    title: Line = "Maximi Ludi Circenses"
    subject: Line = "Maximi Ludi Circensis"
    champion: Line = "Best Charioteer"
    host: Line = "the curule aedile"
    rulebook: Annotated[str, _any_case] = DEFAULT
    entry: Annotated[Literal["invitation", "open"], _any_case] = "invitation"
    timezone: Annotated[str, AfterValidator(checked_zone)] = "Europe/Rome"
    invitations: Moment
    deadline: Moment
    rounds: Annotated[tuple[Round, ...], Field(min_length=1, max_length=8)]
    seats: Annotated[int, Field(ge=bracket.SMALLEST_FIELD, le=bracket.LARGEST_FIELD)] | None = None
    substitute_hours: Annotated[float, Field(gt=0, le=24 * 365)] = 24
    website: Annotated[Line, Field(pattern=r"^https?://")] | None = None
    general_list: bool = True
    year: Annotated[int, Field(gt=1900, lt=2700)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _open_games_are_plainer(cls, table: Any) -> Any:
        if isinstance(table, dict) and str(table.get("entry")).strip().lower() == "open":
            return {"title": "Ludi Circenses", "subject": "Ludi Circenses", "champion": "winner"} | table
        return table

    @field_validator("id")
    @classmethod
    def _fit_for_a_file_name(cls, value: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}", value):
            raise ValueError('use up to 60 letters, digits, dots and dashes, such as "maximi-2755"')
        return value

    @field_validator("rulebook")
    @classmethod
    def _on_the_shelf(cls, value: str) -> str:
        if value not in RULEBOOKS:
            raise ValueError(f'there is no rulebook "{value}": choose one of {", ".join(RULEBOOKS)}')
        return value

    @field_validator("deadline", mode="before")
    @classmethod
    def _end_of_the_day(cls, value: object) -> object:
        return datetime.combine(value, time(23, 59, 59)) if type(value) is date else value

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def season(self) -> int:
        """The year of the general list that these games invite from and count for."""
        return self.year or self.invitations.year

    @property
    def seat_count(self) -> int:
        room = bracket.capacity(len(self.rounds), RULEBOOKS[self.rulebook].largest_race)
        return min(room, self.seats or (16 if self.entry == "invitation" else room))

    def typed_dates(self) -> Iterator[Date]:
        yield Date("games.invitations", "invitations", 0, self.invitations)
        yield Date("games.deadline", "deadline", 0, self.deadline)
        for number, each in enumerate(self.rounds, 1):
            yield Date(f"games.rounds[{number}].start", "start", number, each.start)
            yield Date(f"games.rounds[{number}].results", "results", number, each.results)

    def calendar(self) -> list[Date]:
        """Every slot in order, in UTC."""
        return [
            each._replace(when=each.when.replace(tzinfo=each.when.tzinfo or self.zone).astimezone(UTC))
            for each in self.typed_dates()
        ]


class Rules(Section):
    dirty_actions: bool | None = None
    uncover_percent: Annotated[int, Field(ge=0, le=100)] = 100
    rerun_final: bool = False
    points: dict[Literal["quarter", "semi", "final"], list[Annotated[int, Field(ge=0, le=10**6)]]] = {}


class Mail(Section):
    address: Address
    list: Address
    editors: tuple[Address, ...] = ()
    poll_seconds: Annotated[float, Field(ge=0.1, le=3600)] = 60

    @field_validator("editors", mode="before")
    @classmethod
    def _one_needs_no_brackets(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


class Server(Section):
    host: Line
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    security: Annotated[Literal["tls", "starttls", "none"], _any_case] = "tls"
    username: Line | None = None
    password_env: str = "LUDI_PASSWORD"
    password_command: Command | None = None
    login: Annotated[Literal["password", "xoauth2"], _any_case] = "password"
    ca_file: Place | None = None
    timeout_seconds: Annotated[float, Field(gt=0, le=3600)] = 30

    @field_validator("password_env")
    @classmethod
    def _a_name(cls, value: str) -> str:
        if not re.fullmatch(r"[A-Za-z_]\w*", value):
            raise ValueError('give the name of an environment variable, such as "LUDI_PASSWORD"')
        return value

    @model_validator(mode="after")
    def _clear_text_stays_on_this_machine(self) -> Self:
        if self.security == "none" and not _is_loopback(self.host):
            raise ValueError(
                'security = "none" is only for a server on this machine: use "tls" or "starttls"'
            )
        return self


class Limits(Section):
    """Replies a day."""

    proven: Count = 30
    unproven: Count = 10
    unproven_overall: Count = 100
    stranger: Count = 5
    strangers_overall: Count = 100


class Storage(Section):
    database: Place = Path("ludi.sqlite3")
    site: Place = Path("site")
    upload_command: Command | None = None
    templates: Place | None = None


class Settings(Section):
    games: Games
    rules: Rules = Rules()
    mail: Mail
    imap: Server
    smtp: Server
    limits: Limits = Limits()
    storage: Storage = Field(default={}, validate_default=True)

    @property
    def terms(self) -> Terms:
        book = RULEBOOKS[self.games.rulebook]
        dirty = self.rules.dirty_actions
        points = [*book.points.items(), *self.rules.points.items()]
        return {
            "dirty_actions": book.dirty_actions if dirty is None else dirty,
            "uncover_percent": self.rules.uncover_percent,
            "rerun_final": self.rules.rerun_final,
            "points": {name: list(table) for name, table in points},
        }


def load(path: Path) -> Settings:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        settings = Settings.model_validate(table, context=path.absolute().parent)
        faults = [
            *_calendar_faults(settings.games),
            *_address_faults(settings),
            *_storage_faults(settings.storage, path),
        ]
    except FileNotFoundError:
        faults = ["there is no such file. `ludi init` writes one, and --config names another."]
    except OSError as error:
        faults = [f"cannot be read: {error.strerror}."]
    except UnicodeDecodeError:
        faults = ["is not UTF-8 text. Save it again with the encoding UTF-8."]
    except tomllib.TOMLDecodeError as error:
        faults = [f"{error}. Text needs straight double quotes; for a date, {_A_DATE}."]
    except pydantic.ValidationError as error:
        # A list whose items are wrong is also reported as too short, which would only mislead.
        errors = [each for each in error.errors() if each["type"] != "too_short" or not each["input"]]
        faults = [_explain(each) for each in errors]
    if faults:
        raise SettingsError("\n".join(f"{path.name}: {fault}" for fault in faults))
    return settings


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _explain(error: Mapping[str, Any]) -> str:
    """Never repeats the value of an unknown key, which may be a password."""
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"])[1:]
    match error["type"]:
        case "missing":
            return f"{key} is missing. Add it; config.example.toml shows how."
        case "extra_forbidden" if error["loc"][-1] == "password":
            return f"{key}: no password belongs in this file. Use password_env or password_command."
        case "extra_forbidden":
            sections = (Settings, Games, Round, Rules, Mail, Server, Limits, Storage)
            known = [name for section in sections for name in section.model_fields]
            near = difflib.get_close_matches(error["loc"][-1].lower(), known, n=1)
            if near == [error["loc"][-1]]:
                return f"{key} stands in the wrong section. config.example.toml shows where it belongs."
            return f"{key} is not a setting. " + (f"Did you mean {near[0]}?" if near else "Remove it.")
        case "tuple_type" | "list_type":
            return f"{key}: write a list in square brackets; config.example.toml shows how."
        case "string_pattern_mismatch":
            return f"{key}: write the whole address, beginning with https://."
        case "too_short":
            return f"{key} is empty. Fill it in; config.example.toml shows how."
    cause = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"{key}: {cause.rstrip('.')}."


def _calendar_faults(games: Games) -> Iterator[str]:
    def said(when: datetime) -> str:
        return f"({when.day} {when:%B %Y, %H:%M})"

    for key, _, _, when in games.typed_dates():
        first, second = (when.replace(tzinfo=games.zone, fold=fold).timestamp() for fold in (0, 1))
        if when.tzinfo is None and first != second:
            what = "repeats" if first < second else "skips"
            yield f"{key} {said(when)} is in the hour that summer time {what}. Choose another hour."
    for earlier, later in pairwise(games.calendar()):
        # Entries may close at the very moment of the first start.
        if later.when < earlier.when or (later.when == earlier.when and earlier.step != "deadline"):
            times = [said(each.when.astimezone(games.zone)) for each in (later, earlier)]
            yield f"{later.key} {times[0]} must come after {earlier.key} {times[1]}."


def _address_faults(settings: Settings) -> Iterator[str]:
    mail = settings.mail
    if mail.address in mail.editors:
        yield "mail.editors holds the bot's own address. Give the bot a mailbox of its own."
    if mail.list in (mail.address, *mail.editors):
        yield "mail.list is also the bot's or an editor's address. Give the address of the mailing list."
    if settings.imap.username is None:
        yield "imap.username is missing. Add the name that the bot logs in to its mailbox with."


def _storage_faults(storage: Storage, settings_file: Path) -> Iterator[str]:
    if any(
        each.resolve().is_relative_to(storage.site.resolve()) for each in (storage.database, settings_file)
    ):
        yield "storage.site would publish the registry or this file. Give the site a folder of its own."
    if storage.templates and not storage.templates.is_dir():
        yield f"storage.templates: there is no folder {storage.templates}. Make it, or remove the setting."
