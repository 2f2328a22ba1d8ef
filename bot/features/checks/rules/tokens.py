"""The text of a check as tokens, and the words by which those are known."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple, TypeVar

import data
from bot.core.books import Book
from bot.core.dice import notation
from bot.core.sheet import vocabulary
from bot.core.text import key

T = TypeVar("T")
# The most tokens in one name, as in `Jack-of-All-Trades`.
_LONGEST_NAME = 7
_DICE = notation.DICE.replace("boon|bane|", "")
_TOKEN = re.compile(
    rf"(?P<dice>(?<![^\W\dx])(?:{_DICE})(?![^\W\dx]|x[^\W\d]|['/-](?<=\bd.)[^\W\d]))|(?P<number>[0-9]+)"
    r"|(?P<mark>[<>]=|x(?= ?\(?[0-9])(?<![^\W\dd]x)|[^\w\s])|(?P<text>[^\W\d_]+(?:'[^\W\d_]+)?)",
    re.IGNORECASE,
)
# A star is multiplication only between two figures.
_EMPHASIS = re.compile(r"\*\*|[_`~\"“”]|\*(?! ?[\d(]|\s?d\d)|(?<![\dd%)])(?<![\dd%)] )\*", re.IGNORECASE)


class Token(NamedTuple):
    kind: Literal["dice", "number", "mark", "word", "end"]
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Names:
    """The names that a reader knows: a rule set's, the skills on some sheets, and a campaign's named modifiers."""

    book: Book = field(hash=False)
    skills: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    _held: dict[str, str] = field(default_factory=dict, init=False, compare=False)

    def __post_init__(self) -> None:
        for skill in self.skills:
            parent, _, speciality = skill.removesuffix(")").partition(" (")
            self._held.update({key(speciality): skill} if speciality and not self.stat(speciality) else {})
            self._held.update({key(parent): parent, key(parent + speciality): skill})

    def skill(self, words: str) -> str | None:
        """The skill that these words name: one on a sheet or on the rule set's list, or a speciality of one."""
        if self.stat(words):
            return None
        listed = vocabulary.listed_skill(self.book, words)
        speciality = vocabulary.skill_of(self.book, words) if self.book.specialities else None
        # Sensors is a skill in one edition, and part of Electronics in another. The sheet says which is played.
        if listed and speciality and key(speciality.partition("(")[0]) not in self._held:
            speciality = None
        known = self._held.get(key(words)) or self._held.get(key(f"{words}s")) or speciality or listed
        # T20's K/ and P/ make a skill of any word.
        prefixed = words[1:2] == "/" and words[2:].isalpha() and vocabulary.is_a_skill(self.book, words)
        return known or (vocabulary.skill_name(self.book, words) if prefixed else None)

    def skill_that_begins(self, word: str) -> str | None:
        """The one skill on the sheets of which this is the start."""
        begun = {name.partition(" (")[0] for name in self.skills if len(word) > 2 and key(name).startswith(key(word))}
        return begun.pop() if len(begun) == 1 else None

    def has_specialities(self, skill: str) -> bool:
        return bool(vocabulary.specialities(skill)) or any(held.startswith(f"{skill} (") for held in self.skills)

    def stat(self, words: str) -> str | None:
        name = self.book.score_named(words)
        return name if name in self.book.stats else None

    def modifier(self, words: str) -> str | None:
        return next((name for name in self.modifiers if key(name) == key(words)), None)


class Tokens:
    """A text's tokens, with a position among them. Each `take` moves past what it finds, and otherwise stays put."""

    def __init__(self, text: str) -> None:
        self.text = _EMPHASIS.sub(lambda mark: " " * len(mark[0]), text)
        self._tokens = [_token(match) for match in _TOKEN.finditer(self.text)]
        self.position = 0

    def at(self, offset: int = 0) -> Token:
        index = self.position + offset
        return (
            self._tokens[index] if 0 <= index < len(self._tokens) else Token("end", "", len(self.text), len(self.text))
        )

    def touches_the_last(self, offset: int = 0) -> bool:
        """Whether no space stands before this token."""
        return self.at(offset - 1).end == self.at(offset).start

    def since(self, position: int) -> str:
        """The text from the token at that position to the present one."""
        return self.text[self.at(position - self.position).start : self.at(-1).end]

    def take(self) -> Token:
        self.position += 1
        return self.at(-1)

    def take_mark(self, marks: str) -> str | None:
        return self.take().text if self.at().kind == "mark" and self.at().text[0] in marks else None

    def take_number(self) -> int | None:
        return int(self.take().text) if self.at().kind == "number" else None

    def take_words(self, kind: str) -> bool:
        """Take one of the phrases that `data/checks.toml` lists under this name."""
        return bool(self.take_name(lambda words: key(words) in phrases(kind)))

    def take_name(self, known: Callable[[str], T | None]) -> T | None:
        """Take the longest run of words that `known` has a value for, and return that value."""
        size = 0
        while size < _LONGEST_NAME and (self.at(size).kind == "word" or (size and self.at(size).text in ("-", "/"))):
            size += 1
        for length in range(size, 0, -1):
            last = self.at(length - 1)
            if last.kind == "word" and (value := known(self.text[self.at().start : last.end])):
                self.position += length
                return value
        return None


def _token(match: re.Match[str]) -> Token:
    text, (start, end) = match[0], match.span()
    if match["dice"]:
        return Token("dice", text, start, end)
    return Token("number" if match["number"] else "mark" if match["mark"] else "word", text, start, end)


@cache
def phrases(kind: str) -> frozenset[str]:
    return frozenset(map(key, data.tables("checks.toml")[kind]))
