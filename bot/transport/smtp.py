"""Handing mail to the SMTP server, and telling its refusals apart."""

import re
import smtplib
from contextlib import suppress

from bot.config import Server
from bot.transport import login

_PORTS = {"tls": 465, "starttls": 587, "none": 25}


class RefusedError(Exception):
    """The server turned down one mail. Others may still go."""

    def __init__(self, answer: str, *, final: bool) -> None:
        super().__init__(answer)
        self.final = final


class SmtpSender:
    """One connection, made for the first mail and kept until it is closed."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._smtp: smtplib.SMTP | None = None

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        """Raises RefusedError for this mail alone, or ServerError when no mail can go."""
        used = self._smtp is not None
        smtp = self._open()
        try:
            smtp.sendmail(sender, [recipient], raw)
        except smtplib.SMTPRecipientsRefused as error:
            raise self._refusal(*error.recipients[recipient], at_recipient=True) from None
        except smtplib.SMTPDataError as error:
            raise self._refusal(error.smtp_code, error.smtp_error, at_recipient=False) from None
        except smtplib.SMTPSenderRefused as error:
            self.close()
            if used:
                # Servers take only so many mails on one connection.
                return self.send(sender, recipient, raw)
            raise self._sender_refused(sender, error.smtp_code, error.smtp_error) from None
        except OSError as error:
            # The mail itself may be what the server chokes on, so it must not hold up the rest.
            self.close()
            raise RefusedError(str(login.trouble(self._server, "smtp", error)), final=False) from None

    def try_out(self, sender: str, recipient: str) -> None:
        """Goes as far as the server lets one go without sending anything."""
        try:
            smtp = self._open()
            code, text = smtp.mail(sender)
            if code != 250:
                raise self._sender_refused(sender, code, text)
            code, text = smtp.rcpt(recipient)
            if code not in (250, 251):
                raise login.ServerError(
                    f"{self._server.host} takes no mail for {recipient} ({_said(code, text)}). "
                    "Check mail.list and smtp.username."
                )
        except OSError as error:
            raise login.trouble(self._server, "smtp", error) from None
        finally:
            self.close()

    def _open(self) -> smtplib.SMTP:
        if self._smtp:
            return self._smtp
        try:
            return self._connect()
        except (OSError, UnicodeError, login.ServerError) as error:
            self.close()
            if isinstance(error, smtplib.SMTPAuthenticationError):
                raise login.refused_login(self._server, "smtp") from None
            if isinstance(error, login.ServerError):
                raise
            raise login.trouble(self._server, "smtp", error) from None

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
            self._smtp.close()
        self._smtp = None

    def _connect(self) -> smtplib.SMTP:
        server = self._server
        port = server.port or _PORTS[server.security]
        # smtplib would otherwise look up, and give away, this machine's name.
        name, timeout = "[127.0.0.1]", server.timeout_seconds
        smtp: smtplib.SMTP
        if server.security == "tls":
            smtp = smtplib.SMTP_SSL(
                server.host, port, name, timeout=timeout, context=login.tls_context(server, "smtp")
            )
        else:
            smtp = smtplib.SMTP(server.host, port, name, timeout)
        self._smtp = smtp
        smtp.ehlo_or_helo_if_needed()
        if server.security == "starttls":
            if not smtp.has_extn("starttls"):
                raise login.no_starttls(server, "smtp")
            smtp.starttls(context=login.tls_context(server, "smtp"))
            smtp.ehlo()
        if server.username and server.login == "xoauth2":
            token = f"user={server.username}\1auth=Bearer {login.secret(server, 'smtp')}\1\1"
            # A challenge here is an error report, which the server wants answered with an empty line.
            smtp.auth("XOAUTH2", lambda challenge=None: token if challenge is None else "")
        elif server.username:
            smtp.login(server.username, login.secret(server, "smtp"))
        return smtp

    def _sender_refused(self, sender: str, code: int, text: bytes | str) -> login.ServerError:
        return login.ServerError(
            f"{self._server.host} takes no mail from {sender} ({_said(code, text)}). "
            "Unless that is a quota, check mail.address and smtp.username."
        )

    def _refusal(self, code: int, text: bytes | str, *, at_recipient: bool) -> Exception:
        answer = _said(code, text)
        if code in (421, 530) or re.search(
            r"\b[45]\.4\.5\b|(daily|sending).{0,20}(quota|limit)", answer, re.I
        ):
            self.close()
            return login.ServerError(f"{self._server.host} takes no more mail for now ({answer}).")
        return RefusedError(answer, final=code >= 500 and _about_the_recipient(answer, at_recipient))


def _said(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return " ".join("".join(c if c.isprintable() else " " for c in f"{code} {words}").split())[:300]


def _about_the_recipient(answer: str, at_recipient: bool) -> bool:
    # RFC 3463: x.1.1 to x.1.6 and x.1.10 are about the recipient's address, x.2.1 and x.2.2 about
    # their mailbox. Microsoft also reports the sender's own trouble as 5.2.2, but after DATA.
    if status := re.match(r"\d+ 5\.(\d+\.\d+)", answer):
        if re.fullmatch(r"1\.([1-6]|10)", status[1]):
            return True
        if status[1] not in ("0.0", "1.0", "5.0"):
            return at_recipient and status[1] in ("2.1", "2.2")
    return at_recipient and not re.search(r"relay|auth|sender|limit|quota|\brate\b", answer, re.I)
