import sys

import pytest

from bot.config import Server
from bot.transport.failures import ServerError
from bot.transport.login import secret
from bot.transport.mailbox import Mailbox
from bot.transport.smtp import SmtpSender
from tests.servers import HOST, PASSWORD, Authority, Dovecot, Smtp, free_port

PRINTS_IT = [sys.executable, "-c", f"print({PASSWORD!r}); print('a comment')"]


@pytest.fixture(params=["imap", "smtp"])
def log_in(request, dovecot):
    """Logs in to a real server that offers both kinds of TLS, with the settings changed as given."""
    servers = {security: Smtp(None, dovecot.authority, security) for security in ("tls", "starttls")}

    def attempt(security, **changes):
        settings = dovecot.settings("ludi") | {"security": security}
        if request.param == "smtp":
            return SmtpSender(Server(**servers[security].settings | changes)).try_out(
                "a@example.org", "b@example.org"
            )
        port = dovecot.tls_port if security == "tls" else dovecot.port
        mailbox = Mailbox(Server(**settings | {"port": port} | changes))
        mailbox.folders()
        return mailbox.close()

    yield attempt
    for each in servers.values():
        each.stop()


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_tls_is_always_verified(log_in, security, tmp_path):
    log_in(security)
    for changes in ({"ca_file": None}, {"ca_file": Authority(tmp_path).file}, {"host": "localhost"}):
        with pytest.raises(ServerError, match="certificate that cannot be trusted"):
            log_in(security, **changes)


@pytest.mark.parametrize("login", ["password", "xoauth2"])
def test_the_secret_can_come_from_a_command_and_a_wrong_one_is_never_shown(log_in, monkeypatch, login):
    monkeypatch.setenv("LUDI_PASSWORD", "wrong-secret")
    log_in("tls", login=login, password_command=PRINTS_IT)
    with pytest.raises(ServerError, match="refused the login") as caught:
        log_in("tls", login=login)
    assert "wrong-secret" not in str(caught.value)


def test_a_closed_port_is_explained(log_in):
    with pytest.raises(ServerError, match=r"refuses the connection\. Check \w+\.host"):
        log_in("tls", port=free_port())


def test_starttls_never_falls_back_to_clear_text(dovecot):
    imap, smtp = Dovecot(tls=False), Smtp(None)
    try:
        with pytest.raises(ServerError, match="does not offer STARTTLS"):
            Mailbox(Server(host=HOST, port=imap.port, security="starttls", username="ludi")).folders()
        with pytest.raises(ServerError, match="does not offer STARTTLS"):
            SmtpSender(Server(host=HOST, port=smtp.port, security="starttls")).send(
                "a@example.org", "b@example.org", b""
            )
        with pytest.raises(ServerError, match="does not speak TLS"):
            SmtpSender(Server(host=HOST, port=smtp.port)).send("a@example.org", "b@example.org", b"")
    finally:
        imap.stop()
        smtp.stop()


def test_the_password_command_meets_no_shell():
    command = [sys.executable, "-c", "import sys; print(sys.argv[1])", "$HOME; `id`"]
    assert secret(Server(host=HOST, password_command=command), "imap") == "$HOME; `id`"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"password_env": "LUDI_NOT_SET"}, "Set the environment variable"),
        ({"password_command": ["no-such-program-here"]}, "cannot be started"),
        ({"password_command": [sys.executable, "-c", "print('x'); exit(3)"]}, "exit status 3"),
    ],
)
def test_a_missing_password_is_explained(settings, words):
    with pytest.raises(ServerError, match=words):
        secret(Server(host=HOST, **settings), "imap")
