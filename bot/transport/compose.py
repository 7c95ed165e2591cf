"""The bytes of an outgoing mail."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime

# Folding at the usual 78 columns would encode long Message-IDs, and no reply would then return them.
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")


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
    message = EmailMessage(_POLICY)
    message["From"] = Address(mail.sender_name, addr_spec=mail.sender)
    # The policy's own folding can move a whole subject to the next line, which then starts with a space.
    message.set_raw("Subject", Header(mail.subject, header_name="Subject").encode())
    message.set_raw("To", mail.recipient)
    message.set_raw("Date", format_datetime(mail.date))
    message.set_raw("Message-ID", mail.message_id)
    if mail.references:
        message.set_raw("In-Reply-To", mail.references[-1])
        message.set_raw("References", "\n ".join(mail.references))
    # RFC 3834, and Microsoft's own header to the same end.
    message.set_raw("Auto-Submitted", "auto-replied" if mail.is_reply else "auto-generated")
    message.set_raw("X-Auto-Response-Suppress", "OOF, AutoReply")
    message.set_content(mail.text, cte="quoted-printable")
    message.add_alternative(mail.html, subtype="html", cte="base64")
    for name, content_type, text in mail.attachments:
        main, sub = content_type.split("/")
        message.add_attachment(text.encode(), main, sub, filename=name, params={"charset": "utf-8"})
    return message.as_bytes()
