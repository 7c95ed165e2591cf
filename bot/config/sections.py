"""The sections of the settings file."""

import re
import tomllib
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pydantic
from pydantic import AfterValidator, Field, PrivateAttr, field_validator, model_validator

from bot.config.values import Address, AnyCase, Command, Count, Line, Moment, Place, checked_zone, is_loopback
from bot.rules import bracket
from bot.rules.record import RuleSettings
from bot.rules.rulebooks import DEFAULT, RULEBOOKS


class Section(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, validate_default=True)


class RoundDates(Section):
    start: Moment
    results: Moment


class Date(NamedTuple):
    key: str
    step: str
    round: int  # 0 for the invitations and the deadline
    when: datetime


class GamesSettings(Section):
    id: str
    title: Line = "Maximi Ludi Circenses"
    subject: Line = "Maximi Ludi Circensis"
    champion: Line = "Best Charioteer"
    host: Line = "the curule aedile"
    rulebook: Annotated[str, AnyCase] = DEFAULT
    entry: Annotated[Literal["invitation", "open"], AnyCase] = "invitation"
    timezone: Annotated[str, AfterValidator(checked_zone)] = "Europe/Rome"
    invitations: Moment
    deadline: Moment
    rounds: Annotated[tuple[RoundDates, ...], Field(min_length=1, max_length=8)]
    seats: Annotated[int, Field(ge=bracket.SMALLEST_FIELD, le=bracket.LARGEST_FIELD)] | None = None
    substitute_hours: Annotated[float, Field(gt=0, le=24 * 365)] = 24
    website: Annotated[Line, Field(pattern=r"^https?://")] | None = None
    general_list: bool = True
    year: Annotated[int, Field(gt=1900, lt=2700)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _defaults_of_open_games(cls, table: Any) -> Any:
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
    def _a_known_rulebook(cls, value: str) -> str:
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


class RulesSettings(Section):
    dirty_actions: bool | None = None
    uncover_percent: Annotated[int, Field(ge=0, le=100)] = 100
    rerun_final: bool = False
    points: dict[Literal["quarter", "semi", "final"], list[Annotated[int, Field(ge=0, le=10**6)]]] = {}


class Dice(Section):
    beacon: bool = False
    relays: Annotated[tuple[Line, ...], Field(min_length=1)] = (
        "https://api.drand.sh",
        "https://api2.drand.sh",
        "https://api3.drand.sh",
        "https://drand.cloudflare.com",
    )

    @field_validator("relays")
    @classmethod
    def _over_tls(cls, relays: tuple[str, ...]) -> tuple[str, ...]:
        for url in map(urlsplit, relays):
            if not url.hostname or url.scheme not in (
                "https",
                *(["http"] if is_loopback(url.hostname) else []),
            ):
                raise ValueError(
                    "write each whole address, beginning with https://; http is only for this machine"
                )
        return relays


class MailSettings(Section):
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
    security: Annotated[Literal["tls", "starttls", "none"], AnyCase] = "tls"
    username: Line | None = None
    password_env: str = "LUDI_PASSWORD"
    password_command: Command | None = None
    login: Annotated[Literal["password", "xoauth2"], AnyCase] = "password"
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
        if self.security == "none" and not is_loopback(self.host):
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


class Source(NamedTuple):
    file: Path
    text: str


class Settings(Section):
    _source: Source = PrivateAttr()

    games: GamesSettings
    rules: RulesSettings = RulesSettings()
    dice: Dice = Dice()
    mail: MailSettings
    imap: Server
    smtp: Server
    limits: Limits = Limits()
    storage: Storage = Field(default={}, validate_default=True)

    @classmethod
    def parse(cls, source: Source) -> Self:
        settings = cls.model_validate(tomllib.loads(source.text), context=source.file.absolute().parent)
        settings._source = source
        return settings

    @property
    def source(self) -> Source:
        return self._source

    @property
    def terms(self) -> RuleSettings:
        book = RULEBOOKS[self.games.rulebook]
        dirty = self.rules.dirty_actions
        points = [*book.points.items(), *self.rules.points.items()]
        return {
            "dirty_actions": book.dirty_actions if dirty is None else dirty,
            "uncover_percent": self.rules.uncover_percent,
            "rerun_final": self.rules.rerun_final,
            "points": {name: list(table) for name, table in points},
        }
