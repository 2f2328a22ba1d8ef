"""Replies are written in a little Markdown: bold, small text, columns, and backslashes that keep text as text."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from bot.core.text import clean

# After the plain marks: a link, either end of an emoji's :name:, and a list's bullet or number.
_SPECIAL = re.compile(r"[\\*_~`|<>\[\]@#]|:(?=//)|(?<!\w):(?=[\w+-])|:(?=[\d+-]*+[^\W\d][\w+-]*+:)|^[-+](?= |$)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_MARKUP = re.compile(r"```\n([^`]*)\n```|\\(.)|\*\*|`|^-# ", re.MULTILINE)
# The spaces inside a value: in `3 days`, `9 (+1)`, `Guard 1`, `+ 2`, `(3, 4)` and `8 → 3`.
_IN_A_VALUE = re.compile(
    r"(?<=\d) (?=\d\d:|[^\W\d]|\([+−\d])|(?<=[^\W\d]) (?=[+−]?\d)|(?<=[+−=→]) |(?<=\d,) (?=\d)| (?=→)"
)
_BEFORE_A_NUMBER = re.compile(r"(?<=[\w)])-(?=\d)")
_IN_A_RANGE = re.compile(r"(?<=\d–)(?=\d)")
SMALL = "-# "
FENCE = "```"


def escape(text: object) -> str:
    words = clean(str(text))
    # Most names and numbers need nothing, and a reply has dozens.
    if words.replace(" ", "").isalnum():
        return words
    return _NUMBERED.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", words))


def bold(marked: str) -> str:
    return f"**{marked}**"


def small(marked: str) -> str:
    """A line in small text, for a sum or an aside."""
    return SMALL + marked


def section(title: str, lines: Iterable[str]) -> list[str]:
    """Lines under a bold title, set apart from what is above. With no lines there is no section."""
    body = list(lines)
    return ["", bold(title), *body] if body else []


def columns(rows: Sequence[Sequence[str]], align: str) -> str:
    """Rows of plain text in a fixed-width block, as one item of a reply's lines. A phone shows about 30 characters.

    `align` has `<` or `>` for each column.
    """
    cells = [[clean(cell).replace("`", "'") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    padded = ([f"{cell:{side}{size}}" for cell, side, size in zip(row, align, widths, strict=False)] for row in cells)
    return "\n".join([FENCE, *("  ".join(row).rstrip() for row in padded), FENCE])


def unbroken_values(marked: str) -> str:
    """Join the parts of each value, so that a narrow screen never breaks one across lines."""
    return _IN_A_RANGE.sub("\u2060", _BEFORE_A_NUMBER.sub("\u2011", _IN_A_VALUE.sub("\xa0", marked)))


def loosened(marked: str) -> str:
    """The reverse of `unbroken_values`, for comparing text that was read back from Discord."""
    return marked.replace("\xa0", " ").replace("\u2011", "-").replace("\u2060", "")


def plain(marked: str) -> str:
    return _MARKUP.sub(lambda mark: mark[1] or mark[2] or "", marked)


def runs(marked: str) -> list[tuple[str, bool]]:
    """Split marked-up text into plain pieces, each with whether it is bold."""
    pieces = re.findall(r"\*\*|(?:\\.|[^*\\]|\*(?!\*))+", marked)
    result, strong = [], False
    for piece in pieces:
        if piece == "**":
            strong = not strong
        else:
            result.append((plain(piece), strong))
    return result


def number(value: int) -> str:
    return str(value).replace("-", "−")


def width(text: str) -> int:
    """The length in UTF-16 units, as Discord counts it."""
    return len(text.encode("utf-16-le")) // 2


def cut(text: str, most: int) -> str:
    """Shorten plain text to a width, ending it with an ellipsis if it was longer."""
    return text if width(text) <= most else _truncate(text, most - 1) + "…"


def clip(marked: str, most: int) -> str:
    """Cut a line without leaving a backslash or a bold run open."""
    if width(marked) <= most:
        return marked
    kept = _truncate(marked, most - 3).rstrip("\\*")
    return kept + "…" + "**" * (re.sub(r"\\.", "", kept).count("**") % 2)


def _truncate(text: str, most: int) -> str:
    return text.encode("utf-16-le")[: 2 * most].decode("utf-16-le", "ignore")
