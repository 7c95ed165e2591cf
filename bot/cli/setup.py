"""Commands for before the games."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from bot.cli.app import FAILURE, WRONG_CALL, app, fail, new_folder, plain_errors, read_settings
from bot.cli.offline import RulebookName, rulebook_named
from bot.rules.rulebooks import DEFAULT

T = TypeVar("T")

_DAY = timedelta(days=1)
_SPELLINGS = ("%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


@app.command()
def init(
    call: typer.Context,
    address: Annotated[str | None, typer.Option(help="The bot's own address.")] = None,
    list_: Annotated[str | None, typer.Option("--list", help="The mailing list's address.")] = None,
    editor: Annotated[str | None, typer.Option(help="Your own address.")] = None,
    first_race: Annotated[str | None, typer.Option(help="Such as 2002-10-28.")] = None,
    provider: Annotated[str | None, typer.Option(help="Such as gmail. [default: from the address]")] = None,
    imap_host: str | None = None,
    smtp_host: str | None = None,
    rulebook: RulebookName = DEFAULT,
    open_: Annotated[bool, typer.Option("--open", help="Let anyone enter.")] = False,
    rounds: Annotated[int, typer.Option(min=1, max=5, help="Three seat 16, and five seat 64.")] = 3,
    timezone: str = "Europe/Rome",
) -> None:
    """Write a settings file. It asks for what the options leave out."""
    from zoneinfo import ZoneInfo

    from bot import config
    from bot.reports.dates import roman_year, when
    from bot.reports.renderer import Renderer
    from bot.reports.wording import TEMPLATES

    file: Path = call.obj
    if file.exists():
        fail(f"{file} exists already. Change it in an editor, or name a new file with --config.", WRONG_CALL)
    book, zone = rulebook_named(rulebook), _ask("", timezone, config.checked_zone)
    now = datetime.now(ZoneInfo(zone)).replace(tzinfo=None)
    typer.echo("Give the bot a mailbox of its own: whoever opens it can read the players' secret orders.")
    if not (address or provider):
        typer.echo("The easiest is a new Gmail account with an app password. Microsoft's are the hardest.")
    facts: dict[str, Any] = {
        "address": _ask("The bot's address", address, config.checked_address),
        "list": _ask("The mailing list's address", list_, config.checked_address),
        "editors": [_ask("Your own address", editor, config.checked_address)],
    }
    known = _provider(
        tomllib.loads((TEMPLATES / "providers.toml").read_text("utf-8")), provider, facts["address"]
    )
    servers = {
        section: known[section]
        if known and not host
        else (_ask(f"The {section.upper()} server", host, str.strip), port, "tls")
        for section, host, port in (("imap", imap_host, 993), ("smtp", smtp_host, 465))
    }
    dates = _ask("The day of the first race", first_race, lambda text: propose(_day(text), rounds, now))
    first = dates["rounds"][0][0]
    name = f"ludi-{first:%Y-%m-%d}" if open_ else f"maximi-{roman_year(first.year)}"
    facts |= {"id": name, "rulebook": book.name, "entry": "open" if open_ else "invitation", "timezone": zone}
    text = Renderer().page(
        "settings.toml.j2", facts | dates | {"servers": servers, "login": known.get("login", "password")}
    )
    with plain_errors():
        file.write_text(text + "\n", encoding="utf-8")
    try:
        calendar = list(config.load(file).games.typed_dates())
    except config.SettingsError as error:
        file.unlink()
        fail(f"{error}\nNothing was written.", WRONG_CALL)
    typer.echo(f"\nWrote {file}, with this calendar:")
    for each in calendar:
        typer.echo(f"  {f'round {each.round} ' * bool(each.round) + each.step:17}{when(each.when)}")
    if advice := known.get("advice"):
        typer.echo(f"\n{advice}")
    if known.get("login") == "xoauth2":
        step = "Set password_command, under [imap] and [smtp], to a program that prints an OAuth token"
    else:
        step = f"Put the {known.get('password', 'password')} in the variable LUDI_PASSWORD"
    typer.echo(f"\n{step}, then run `ludi check`.")


def propose(first: date, rounds: int, now: datetime) -> dict[str, Any]:
    """The spacing of the 2002 games, drawn closer where the first race is less than a week away."""
    starts = [datetime.combine(first + 2 * n * _DAY, time(19)) for n in range(rounds)]
    invitations, deadline = (
        datetime.combine(first - 6 * _DAY, time(9)),
        datetime.combine(first - 2 * _DAY, time(23, 59)),
    )
    if now.date() >= invitations.date() and now.date() < first:
        if first - now.date() < 3 * _DAY:
            raise ValueError("players need time to answer: choose a day at least three days from now")
        invitations = datetime.combine(now.date() + _DAY, time(9))
        deadline = max(deadline, datetime.combine(now.date() + 2 * _DAY, time(23, 59)))
    elif now.date() >= first:
        raise ValueError(f"{first} is not in the future")
    return {
        "invitations": invitations,
        "deadline": deadline,
        "rounds": [(each, each + timedelta(minutes=90)) for each in starts],
    }


def _day(text: str) -> date:
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(" ".join(text.replace(",", " ").split()), spelling).date()  # noqa: DTZ007
    raise ValueError(f'"{text}" is not clear as a day: write it as 2002-10-28 or 28 October 2002')


def _provider(providers: dict[str, dict[str, Any]], name: str | None, address: str) -> dict[str, Any]:
    if name and name.lower() not in providers:
        fail(
            f'There is no provider "{name}". Choose one of {", ".join(providers)}, or give the hosts.',
            WRONG_CALL,
        )
    by_domain = (each for each in providers.values() if address.partition("@")[2] in each["domains"])
    return providers[name.lower()] if name else next(by_domain, {})


def _ask(question: str, given: str | None, read: Callable[[str], T]) -> T:
    """A wrong answer is asked for again; a wrong option ends the command."""
    while True:
        try:
            return read(typer.prompt(question) if given is None else given)
        except ValueError as error:
            if given is not None:
                fail(error, WRONG_CALL)
            typer.echo(error)


@app.command()
def preview(
    call: typer.Context,
    folder: Annotated[
        Path | None, typer.Option(help="A new folder for every copy, as HTML too, and the site.")
    ] = None,
) -> None:
    """Show the mails of these games, played with invented players. Nothing is sent or stored."""
    from bot.demo.rehearsal import rehearse
    from bot.notices.mails import Collected, Post

    settings = read_settings(call)
    with plain_errors():
        rehearsal = rehearse(settings, folder and new_folder(folder) / "site")
        shown = set()
        for number, (mail, letter) in enumerate(rehearsal.mails, 1):
            text = f"To: {mail.recipient}\nSubject: {mail.subject}\n\n{mail.text}"
            if folder:
                (folder / f"{number:03}-{letter.code}.txt").write_text(text, encoding="utf-8")
                (folder / f"{number:03}-{letter.code}.html").write_text(mail.html, encoding="utf-8")
            # Of the mails that many players get alike, one is enough.
            first = [each.code for each in letter.notices[:1]] if isinstance(letter, Collected) else []
            kind = number if isinstance(letter, Post) else (mail.subject.partition("[")[0], *first)
            if kind not in shown:
                shown.add(kind)
                typer.echo(f"{'#' * 72}\n{text}")
    if folder:
        typer.echo(f"All {len(rehearsal.mails)} mails and the site are in {folder}.")
    if rehearsal.failures:
        fail(
            "\n".join(f"The built-in template stood in for yours: {each}" for each in rehearsal.failures),
            FAILURE,
        )
