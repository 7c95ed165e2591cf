"""The bytes of an outgoing mail. The standard library's older classes build one three times as fast."""

from binascii import b2a_qp
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.header import Header
from email.message import Message
from email.utils import format_datetime, formataddr

# Nothing is folded again: a folded Message-ID would not be found in a reply.
_POLICY = policy.compat32.clone(linesep="\r\n", max_line_length=None, mangle_from_=False)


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
    message = _multipart("alternative", _part("text/plain", mail.text), _part("text/html", mail.html))
    if mail.attachments:
        message = _multipart(
            "mixed", message, *(_part(kind, text, name) for name, kind, text in mail.attachments)
        )
    headers = {
        "From": formataddr((mail.sender_name, mail.sender)),
        "To": mail.recipient,
        "Subject": mail.subject
        if mail.subject.isascii()
        else Header(mail.subject, "utf-8", header_name="Subject").encode(),
        "Date": format_datetime(mail.date),
        "Message-ID": mail.message_id,
        "In-Reply-To": "".join(mail.references[-1:]),
        "References": "\n ".join(mail.references),
        # RFC 3834, and Microsoft's own header to the same end.
        "Auto-Submitted": "auto-replied" if mail.is_reply else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "MIME-Version": "1.0",
    }
    for name, value in headers.items():
        if value:
            message[name] = value
    return message.as_bytes(policy=_POLICY)


def _part(content_type: str, text: str, file_name: str = "") -> Message:
    part = Message()
    part["Content-Type"] = f'{content_type}; charset="utf-8"'
    part["Content-Transfer-Encoding"] = "quoted-printable"
    if file_name:
        part.add_header("Content-Disposition", "attachment", filename=file_name)
    part.set_payload(b2a_qp(text.encode()).decode())
    return part


def _multipart(kind: str, *parts: Message) -> Message:
    message = Message()
    # Quoted-printable text never holds "=_".
    message["Content-Type"] = f'multipart/{kind}; boundary="=_{kind}"'
    message.set_payload(list(parts))
    return message
