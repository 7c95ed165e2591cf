"""The text in a mail's MIME parts.

They are cut apart here, since the standard parser walks a photo line by line and knows no limits.
"""

import binascii
import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from itertools import count, islice

from bot.mailtext.faults import Fault, Unreadable
from bot.mailtext.headers import check_header, split_header
from bot.mailtext.limits import (
    DEEPEST_MIME,
    LARGEST_HEADER,
    LARGEST_PART_HEADER,
    LONGEST_HTML,
    LONGEST_TEXT,
    MOST_PARTS,
)

# Python offers these as codecs, but they are no charsets, and some take quadratic time.
_NO_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
_PARTS_OF_A_REPORT = 6
_SURROGATE = re.compile("[\ud800-\udfff]")
_PICTURE = re.compile(rb"data:image/[\w.+-]{1,20};base64,[\w+/=\r\n]*")
_MESSAGE_ID = re.compile(rb"(?i)message-id:\s{0,9}<[!-;=?-~]{1,900}>")


@dataclass(frozen=True)
class Part:
    header: Message
    body: bytes
    children: tuple["Part", ...] = ()

    @property
    def type(self) -> str:
        # Some clients forget the semicolon before the charset.
        return self.header.get_content_type().split()[0]

    def parameter(self, name: str) -> str:
        found = re.search(
            rf'(?i)[;\s]{name}\s*=\s*(?:"([^"]*)"|([^;\s]*))', self.header.get("content-type", "")
        )
        return (found[1] or found[2] or "") if found else ""

    def leaves(self) -> Iterator["Part"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def parse(raw: bytes, depth: int = 0, counter: Iterator[int] | None = None) -> Part:
    counter = counter or count()
    if next(counter) > MOST_PARTS:
        raise Unreadable(Fault.TOO_MANY_PARTS, MOST_PARTS)
    if depth > DEEPEST_MIME:
        raise Unreadable(Fault.NESTED_TOO_DEEP, DEEPEST_MIME)
    limit = LARGEST_PART_HEADER if depth else LARGEST_HEADER
    header, body = split_header(raw, limit)
    check_header(header, raw, limit)
    part = Part(header, body)
    if not part.type.startswith("multipart/"):
        return part
    children = tuple(parse(each, depth + 1, counter) for each in _between(part.parameter("boundary"), body))
    if not children:
        raise Unreadable(Fault.BROKEN_MAIL)
    return Part(header, b"", children)


def _between(boundary: str, body: bytes) -> Iterator[bytes]:
    body, start = b"\n" + body, None
    for line in re.finditer(rb"\n--" + re.escape(boundary.encode()) + rb"(--)?[ \t]*\r?(?=\n|\Z)", body):
        if start is not None:
            yield body[start : line.start()].removesuffix(b"\r")
        if line[1]:
            return
        start = line.end() + 1
    if start is not None:
        yield body[start:]


def text_of(mail: Part) -> str:
    """What a person sees on opening the mail."""
    html = [part for part in mail.leaves() if part.type == "text/html" and _is_text(part)]
    if len(html) > 1 and sum(len(_PICTURE.sub(b"", _content(part))) for part in html) > LONGEST_HTML:
        raise Unreadable(Fault.TEXT_TOO_LONG, LONGEST_HTML)
    text = _shown(mail)
    if len(text) > LONGEST_TEXT:
        raise Unreadable(Fault.TEXT_TOO_LONG, LONGEST_TEXT)
    return text


def attachment_of(mail: Part) -> str | None:
    """The type of the first part that is not read."""
    return next((part.type for part in mail.leaves() if not _is_text(part)), None)


def report_of(mail: Part) -> str:
    """A bounce's notice, its delivery status, and the header of the mail that it returns."""
    pieces = []
    for part in islice(mail.leaves(), _PARTS_OF_A_REPORT):
        try:
            if part.type.startswith("message/") or part.type == "text/rfc822-headers":
                pieces.append(_content(part)[:LARGEST_HEADER].decode("ascii", "replace"))
            elif _is_text(part):
                pieces.append(text_of(part))
        except Unreadable:
            continue
    return "\n".join(pieces).replace("\r\n", "\n")


def message_ids(raw: bytes) -> str:
    """A bounce names the mail that failed even when its text cannot be read."""
    return "\n".join(line.decode("ascii") for line in _MESSAGE_ID.findall(raw, 0, 5 * LARGEST_HEADER))


def _is_text(part: Part) -> bool:
    return part.type in ("text/plain", "text/html") and part.header.get_content_disposition() != "attachment"


def _shown(part: Part) -> str:
    if part.type == "multipart/alternative":
        return _best_of(part.children)
    if part.children:
        text = ""
        for child in part.children:
            text = "\n".join(filter(None, (text, _shown(child))))
            if len(text) > LONGEST_TEXT:
                raise Unreadable(Fault.TEXT_TOO_LONG, LONGEST_TEXT)
        return text
    if not _is_text(part):
        return ""
    if part.type == "text/html":
        from bot.mailtext.markup import text_of_html

        return text_of_html(_decoded(part, _PICTURE.sub(b"", _content(part)), LONGEST_HTML))
    text = _decoded(part, _content(part), LONGEST_TEXT)
    flowed = part.parameter("format").lower() == "flowed"
    return _unflowed(text, part.parameter("delsp").lower() == "yes") if flowed else text


def _best_of(alternatives: tuple[Part, ...]) -> str:
    """The plain text, unless the HTML says the same: clients wrap the plain lines, or run them together."""
    texts = (text for part in alternatives if (text := _shown(part)).strip())
    first = next(texts, "")
    with suppress(Unreadable):
        if _opening(other := next(texts, "")) == _opening(first) and other:
            return other
    return first


def _opening(text: str) -> list[str]:
    return [c for c in text[:2000] if c.isalpha()][:40]


def _content(part: Part) -> bytes:
    encoding = part.header.get("content-transfer-encoding", "").strip().lower()
    try:
        if encoding == "base64":
            return binascii.a2b_base64(part.body + b"==")
    except binascii.Error:
        raise Unreadable(Fault.BROKEN_MAIL) from None
    return binascii.a2b_qp(part.body) if encoding == "quoted-printable" else part.body


def _decoded(part: Part, content: bytes, longest: int) -> str:
    if len(content) > 4 * longest:
        raise Unreadable(Fault.TEXT_TOO_LONG, longest)
    charset = part.parameter("charset") or "utf-8"
    try:
        if codecs.lookup(charset).name in _NO_CHARSETS:
            raise LookupError(charset)
        text = content.decode(charset)
    except UnicodeError:
        raise Unreadable(Fault.WRONG_CHARSET, charset) from None
    except (LookupError, ValueError):
        raise Unreadable(Fault.UNKNOWN_CHARSET, charset) from None
    if _SURROGATE.search(text):
        raise Unreadable(Fault.WRONG_CHARSET, charset)
    if len(text) > longest:
        raise Unreadable(Fault.TEXT_TOO_LONG, longest)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        elif not content:
            pieces.append("\n" + ">" * depth)
        # After a colon the space is the writer's or the form's, and the line ends there.
        flows = content.endswith(" ") and content != "-- " and not content.endswith(": ")
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
