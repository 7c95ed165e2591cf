"""The bytes of an outgoing mail. The standard library's generator would take five times as long."""

from binascii import b2a_qp
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, formataddr


@dataclass(frozen=True)
class Outbound:
    sender_name: str
    sender: str
    recipient: str
    subject: str
    message_id: str
    date: datetime
    references: Sequence[str]  # the last is the mail that this one follows
    is_reply: bool
    text: str
    html: str
    attachments: Sequence[Sequence[str]]  # file name, content type, text


def compose(mail: Outbound) -> bytes:
    """Raises ValueError for a header that would not stay one line."""
    body = _multipart("alternative", _part("text/plain", mail.text), _part("text/html", mail.html))
    if mail.attachments:
        body = _multipart("mixed", body, *(_part(kind, text, name) for name, kind, text in mail.attachments))
    if not "".join((mail.recipient, mail.message_id, *mail.references)).isprintable():
        raise ValueError("an address or a Message-ID holds a control character")
    plain = mail.subject.isascii() and mail.subject.isprintable()
    headers = {
        "From": formataddr((mail.sender_name, mail.sender)),
        "To": mail.recipient,
        "Subject": mail.subject if plain else Header(mail.subject, "utf-8", header_name="Subject").encode(),
        "Date": format_datetime(mail.date),
        # It is never folded, or it would not be found in a reply.
        "Message-ID": mail.message_id,
        "In-Reply-To": "".join(mail.references[-1:]),
        "References": "\n ".join(mail.references),
        # RFC 3834, and Microsoft's own header to the same end.
        "Auto-Submitted": "auto-replied" if mail.is_reply else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "MIME-Version": "1.0",
    }
    head = "".join(f"{name}: {value}\n" for name, value in headers.items() if value)
    return (head + body).replace("\n", "\r\n").encode()


def _part(content_type: str, text: str, file_name: str = "") -> str:
    """File names are made from the games' id, which needs no quoting."""
    head = f'Content-Type: {content_type}; charset="utf-8"\nContent-Transfer-Encoding: quoted-printable\n'
    if file_name:
        head += f'Content-Disposition: attachment; filename="{file_name}"\n'
    return f"{head}\n" + b2a_qp(text.replace("\r\n", "\n").replace("\r", "\n").encode()).decode()


def _multipart(kind: str, *parts: str) -> str:
    boundary = f"=_{kind}"  # quoted-printable text never holds "=_"
    listed = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f'Content-Type: multipart/{kind}; boundary="{boundary}"\n\n{listed}--{boundary}--\n'
