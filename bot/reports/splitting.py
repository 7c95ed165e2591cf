"""Divides the HTML of a long post into parts that each stand in the post's own frame.

What is divided is the element with the class "body", or else the whole body. Those of its children that
have the class "every-part" are repeated.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy

import lxml.etree
from lxml.etree import _Element

from bot.reports.plain import first_number, has_class

Run = list[_Element]
"""Neighbours that stay in one part."""

_HEADINGS = ("h1", "h2", "h3")


class TooLargeError(ValueError):
    """The frame is too large, or something that cannot be divided, such as an embedded picture."""


class Frame:
    """A mail, with its `content` taken out."""

    def __init__(self, html: str) -> None:
        self._document = lxml.etree.HTML(html)
        self._body = _body_of(self._document)
        lxml.etree.strip_tags(self._body, lxml.etree.Comment)
        children = _children(self._body)
        self.content = [each for each in children if not has_class(each, "every-part")]
        start = children.index(self.content[0]) if self.content else len(children)
        self._above = children[:start]
        self._below = [each for each in children[start:] if has_class(each, "every-part")]

    def around(self, content: Sequence[_Element], mark: str) -> str:
        marks = _children(lxml.etree.HTML(f"<body>{mark}</body>")[-1])
        self._body[:] = [*self._above, *marks, *content, *self._below]
        return "<!DOCTYPE html>\n" + lxml.etree.tostring(self._document, method="html", encoding="unicode")


def divide(content: Run, size: Callable[[Run], int], room: int) -> list[Run]:
    """The content of each part. `size` measures a whole part, frame included."""
    frame = size([])
    if frame > room / 2:
        raise TooLargeError
    runs = [each for section in _sections(content) for each in _runs(section, size, room)]
    parts = []
    while runs:
        count, total = 1, runs[0][1]
        while count < len(runs) and (total := total + runs[count][1] - frame) <= room:
            count += 1
        # The sum is only an estimate, since the encoding is chosen for a part as a whole.
        while count > 1 and size(_joined(runs[:count])) > room:
            count -= 1
        parts.append(_joined(runs[:count]))
        del runs[:count]
    return parts or [[]]


def bare(subject: str, text: str) -> str:
    """The plain text of a mail as HTML with no frame, which can always be divided."""
    document = lxml.etree.Element("html")
    lxml.etree.SubElement(lxml.etree.SubElement(document, "head"), "title").text = subject
    body = lxml.etree.SubElement(document, "body")
    for block in text.strip().split("\n\n"):
        paragraph = lxml.etree.SubElement(body, "p")
        paragraph.text, *lines = "".join(c for c in block if c >= " " or c == "\n").split("\n")
        for line in lines:
            lxml.etree.SubElement(paragraph, "br").tail = line
    return lxml.etree.tostring(document, method="html", encoding="unicode")


def _body_of(document: _Element) -> _Element:
    whole = document[-1]
    marked = (each for each in whole.iter("td", "div", "main") if has_class(each, "body"))
    return next((each for each in marked if 2 * _length(each) > _length(whole)), whole)


def _length(element: _Element) -> int:
    return len(lxml.etree.tostring(element, method="text", encoding="unicode"))


def _joined(runs: Sequence[tuple[Run, int]]) -> Run:
    return [element for run, _ in runs for element in run]


def _sections(content: Run) -> list[Run]:
    sections: list[Run] = []
    for element in content:
        if not sections or (element.tag in _HEADINGS and sections[-1][-1].tag not in _HEADINGS):
            sections.append([])
        sections[-1].append(element)
    return sections


def _runs(run: Run, size: Callable[[Run], int], room: int) -> Iterator[tuple[Run, int]]:
    """Cuts a section until each run fits, and gives each with its size."""
    if (measured := size(run)) <= room:
        yield run, measured
        return
    lead = next((n for n, each in enumerate(run) if each.tag not in _HEADINGS), 0)
    if len(run) > lead + 1:
        shorter = [run[: lead + 1], *([each] for each in run[lead + 1 :])]
    elif lead and (size(run[lead:]) <= room or size(run[:lead]) > room / 2):
        shorter = [run[:lead], run[lead:]]
    else:
        first, second = _halves(run[lead])
        shorter = [[*run[:lead], first], [second]]
    for each in shorter:
        yield from _runs(each, size, room)


def _halves(element: _Element) -> tuple[_Element, _Element]:
    first, second = _shell(element), _shell(element)
    if not len(element):
        first.text, second.text = _cut(element.text or "")
        return first, second
    children = _children(deepcopy(element))
    middle = len(children) // 2
    if middle:
        first[:], second[:] = children[:middle], children[middle:]
    else:
        first[:], second[:] = ([half] for half in _halves(children[0]))
    if element.tag == "ol":
        second.set("start", str(first_number(element) + middle))
    return first, second


def _shell(element: _Element) -> _Element:
    shell = deepcopy(element)
    shell.text, shell.tail, shell[:] = None, None, []
    return shell


def _cut(text: str) -> tuple[str, str]:
    """Between words, in a script that has spaces."""
    if len(text) <= 1:
        raise TooLargeError
    middle = len(text) // 2
    at = text.rfind(" ", middle // 2, middle) + 1 or middle
    return text[:at], text[at:]


def _children(element: _Element) -> Run:
    """Loose text becomes a child too, so that it can be moved like the others."""
    for child in list(element):
        if child.tail and child.tail.strip():
            span = lxml.etree.Element("span")
            span.text, child.tail = child.tail, None
            child.addnext(span)
    if element.text and element.text.strip():
        span = lxml.etree.Element("span")
        span.text, element.text = element.text, None
        element.insert(0, span)
    return list(element)
