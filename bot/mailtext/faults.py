"""Why a mail cannot be read at all."""

from enum import StrEnum


class Fault(StrEnum):
    TOO_LARGE = "too_large"  # detail: the limit, in megabytes
    HEADER_TOO_LARGE = "header_too_large"  # detail: the limit, in kilobytes
    TOO_MANY_PARTS = "too_many_parts"  # detail: the limit
    NESTED_TOO_DEEP = "nested_too_deep"  # detail: the limit, in levels of MIME or of HTML
    TEXT_TOO_LONG = "text_too_long"  # detail: the limit, in characters
    UNKNOWN_CHARSET = "unknown_charset"  # detail: the charset that the mail declares
    WRONG_CHARSET = "wrong_charset"  # detail: the charset that the bytes do not fit
    BROKEN_MAIL = "broken_mail"  # its MIME structure or its HTML is damaged, or the reader failed on it
    ENCRYPTED = "encrypted"  # with S/MIME or PGP
    WINMAIL = "winmail"  # all of it is in Outlook's winmail.dat
    NO_TEXT = "no_text"  # only pictures or attachments; detail: the first one's MIME type


class Unreadable(Exception):
    def __init__(self, fault: Fault, detail: object = "") -> None:
        super().__init__(fault)
        self.fault, self.detail = fault, str(detail)
