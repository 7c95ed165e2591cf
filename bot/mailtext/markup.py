"""HTML as plain text, with `>` before what is quoted."""

import re
from typing import Any

from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.model.config import ParserConfig
from lxml import etree

from bot.mailtext.faults import Fault, Unreadable
from bot.mailtext.limits import DEEPEST_HTML, LONGEST_TEXT, MOST_ATTRIBUTES

# Noncharacters, which no text holds, carry the structure through the layout.
_OPEN, _CLOSE, _CELL = "\ufdd0", "\ufdd1", "\ufdd2"
_UNWANTED = re.compile(r"[\x00\ufdd0-\ufdd2]|</(?:body|html)\s*>|^\s*<\?xml[^>]*>", re.IGNORECASE)
_STYLE = re.compile(r"display:none|white-space:pre")
# Laid out in columns, the lines of neighbouring cells would run together.
_RETAGGED = {"table": "div", "tr": "div", "td": "span", "th": "span", "hr": "div", "dt": "div", "dd": "div"}


class _Census:
    """A first pass, which builds nothing."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(attributes) > MOST_ATTRIBUTES:
            raise Unreadable(Fault.BROKEN_MAIL)

    def close(self) -> None: ...


def text_of_html(html: str) -> str:
    source = _UNWANTED.sub("", html).encode() or b" "
    census: Any = _Census()
    try:
        etree.fromstring(source, etree.HTMLParser(encoding="utf-8", target=census))
        root = etree.fromstring(
            source, etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        )
    except etree.XMLSyntaxError:
        raise Unreadable(Fault.BROKEN_MAIL) from None
    if root is None:
        return ""
    for element in _elements(root):
        _simplify(element)
    layout: Any = Inscriptis
    return _quoted(layout(root, ParserConfig(css=CSS_PROFILES["strict"])).get_text())


def _elements(root: Any) -> list[Any]:
    elements, level = [], [root]
    for _ in range(DEEPEST_HTML):
        elements += level
        level = [child for element in level for child in element if isinstance(child.tag, str)]
    if level:
        raise Unreadable(Fault.NESTED_TOO_DEEP, DEEPEST_HTML)
    return elements


def _simplify(element: Any) -> None:
    tag, start = element.tag, element.get("start", "")
    style = element.get("style", "").lower().replace(" ", "")
    number = element.get("value", "")
    # Other styles only add white space, as much of it as the sender likes.
    kept = _STYLE.findall(style)
    if tag in ("s", "strike", "del") or "line-through" in style:
        kept = ["display:none"]
    if tag == "p" and ("MsoNormal" in element.get("class", "") or "margin:0" in style):
        element.tag = "div"
    element.attrib.clear()
    if kept:
        element.set("style", ";".join(kept))
    if tag == "li" and re.fullmatch("[0-9]{1,3}", number):
        element.set("value", number)
    if tag == "ol" and re.fullmatch("[0-9]{1,3}", start) and len(element):
        element[0].set("value", start)
    if tag in ("td", "th"):
        etree.SubElement(element, "span").text = _CELL
    # Gmail indents with a blockquote that has no border.
    if tag == "blockquote" and not ("border:none" in style and "40px" in style):
        etree.SubElement(element, "div").text = _CLOSE
        opening = etree.Element("div")
        opening.text = _OPEN
        element.addprevious(opening)
    if tag in _RETAGGED:
        element.tag = _RETAGGED[tag]


def _quoted(text: str) -> str:
    lines, depth, length = [], 0, 0
    for line in text.replace("\r", "\n").split("\n"):
        if _OPEN in line or _CLOSE in line or line.strip() == _CELL:
            depth = max(0, depth + line.count(_OPEN) - line.count(_CLOSE))
            line = re.sub("[\ufdd0-\ufdd2]", "", line)
            if not line.strip():
                continue
        line = line.replace(_CELL, "\t").strip()
        # HTML cannot keep the space that ends a signature's dashes.
        lines.append("> " * depth + ("-- " if line == "--" else line))
        length += len(lines[-1])
        if length > LONGEST_TEXT:
            raise Unreadable(Fault.TEXT_TOO_LONG, LONGEST_TEXT)
    return "\n".join(lines)
