"""A report's text, read without a browser."""

import re
from base64 import b64decode
from html import unescape
from xml.etree import ElementTree


def plain(html):
    """What a reader sees. Markup that was left unescaped is lost here, as it would be in a browser."""
    html = re.sub(r"(?s)<(style|script)>.*?</\1>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def figure_texts(html, title):
    """The pieces of text in each figure whose title starts so."""
    sources = re.findall(rf'base64,([^"]*)" alt="{re.escape(title)}', html)
    return [
        [text.text for text in ElementTree.fromstring(b64decode(svg)).iterfind(".//{*}text")]
        for svg in sources
    ]
