"""What both servers need for a safe login, and plain words for when it fails."""

import os
import socket
import ssl
import subprocess

from bot.config import Server


class ServerError(Exception):
    """A server cannot be used just now. The message says why and what to do, and holds no secret."""


def tls_context(server: Server, section: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=server.ca_file)
    except OSError as error:
        raise ServerError(f"{section}.ca_file ({server.ca_file}) is no readable PEM file: {error}") from None


def secret(server: Server, section: str) -> str:
    """The password or token. It is fetched for each login, since tokens expire."""
    if server.password_command:
        found = _printed_by(server.password_command, server.timeout_seconds, f"{section}.password_command")
    elif not (found := os.environ.get(server.password_env, "")):
        raise ServerError(
            f"There is no password. Set the environment variable that {section}.password_env names "
            f"({server.password_env})."
        )
    if not (found.isascii() and found.isprintable()):
        raise ServerError(
            f"The {section} password holds a character outside plain ASCII. Choose one without."
        )
    return found


def _printed_by(command: tuple[str, ...], timeout: float, key: str) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout)
    except OSError as error:
        raise ServerError(
            f"{key} cannot be started: {error.strerror}. Give the program's full path."
        ) from None
    except subprocess.TimeoutExpired:
        raise ServerError(f"{key} did not end within {timeout:g} s. It must not ask for input.") from None
    if done.returncode or not done.stdout.strip():
        raise ServerError(
            f"{key} gave no password (exit status {done.returncode}). Run it by hand to see why."
        )
    return done.stdout.splitlines()[0].decode(errors="replace")


def refused_login(server: Server, section: str) -> ServerError:
    # The server's own words are left out: some repeat what they were sent.
    return ServerError(
        f"{server.host} refused the login. Check {section}.username and the password. "
        'Gmail needs an app password, and Microsoft needs login = "xoauth2".'
    )


def no_starttls(server: Server, section: str) -> ServerError:
    return ServerError(
        f'{server.host} does not offer STARTTLS, so nothing was sent. Try {section}.security = "tls" '
        "with the port that goes with it."
    )


def trouble(server: Server, section: str, error: Exception) -> ServerError:
    match error:
        case ssl.SSLCertVerificationError():
            cause = f"has a certificate that cannot be trusted ({error.verify_message.rstrip('.')})"
            cure = f"Check {section}.host; for a private authority set {section}.ca_file."
        case ssl.SSLError():
            cause, cure = "does not speak TLS on this port", f"Check {section}.port and {section}.security."
        case socket.gaierror() | UnicodeError():
            cause, cure = "cannot be found", f"Check {section}.host and the network."
        case ConnectionRefusedError():
            cause, cure = "refuses the connection", f"Check {section}.host and {section}.port."
        case TimeoutError():
            cause = f"did not answer within {server.timeout_seconds:g} s"
            cure = f"Check the network, {section}.port and {section}.security."
        case _:
            cause, cure = f"broke off ({error})", f"If it lasts, check {section}.port and {section}.security."
    return ServerError(f"The {section.upper()} server {server.host} {cause}. {cure}")
