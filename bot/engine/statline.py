"""Reading a line of scores, skills and gear as people write it."""

import re
from dataclasses import dataclass, field
from functools import cache

from bot.engine import upp
from bot.engine.books import BOOKS, Book
from bot.engine.refusal import Refusal
from bot.engine.text import key, squeeze, straighten

JACK = "Jack-of-All-Trades"
_MEDICAL = {"medical", "medicine", "medic", "t/medical"}
_JACK = {"jackofalltrades", "jackot", "jackoft", "jackotrades", "jackoalltrades", "jackoftrades", "joat", "jot"}

# Figures that look like skills and are not.
ASIDE = re.compile(
    r"\b[km]?cr\.? ?\d+(?:[,.]\d+)*(?!\w)|\b\d+(?:[,.]\d{3})* ?(?:cr|credits)\b(?!\.? ?\d)"
    r"|\b(?:age|terms?|cash|credits|rank|tl|psi|hits|armou?r)\s*[:=]?\s*\d+(?:,\d{3})*\b(?! terms?\b)"
    r"|\(?\b\d+ terms?\b\)?|\b\d+ (?:yrs?\.?|years?)(?: old)?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(?:skills?|gear|equipment|feats?|benefits?|notes?|weapons?|possessions)\s*:", re.IGNORECASE)
_REMOVAL = re.compile(r"(?:^|(?<=[,;\s]))-([^\W\d](?:(?!\s-[^\W\d])[^,;])*)")
_SEPARATOR = re.compile(r"[,;|•](?![^()]*\))|(?<![:=\s-])\s{2,}(?![\s\d:=-])")
_SKILL = re.compile(r"(?<![\w+])([^\W\d][^\d]*?)\s*[-:=+]*\s*(\d{1,2})(?![\w%]|[.,]\d)")
_NEGATION = re.compile(r"(?:^|(?<=[,;]))\s*(?:no|remove|without) (?=[^\W\d])", re.IGNORECASE)
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), plainly)
    for pattern, plainly in (
        (r"\b(\d{1,2})(?:st|nd|rd|th)[ -]level\b", r", Level \1,"),
        (r"\(((?:AR|armou?r|protection):? ?\+?\d+)\)", r", \1,"),
        (r"\barmou?r: ?([a-z][a-z ]{1,30}?) ?\(?\+?(\d+)\b\)?", r", \1, armor \2,"),
    )
]
_MOST_DIGITS = 7


@dataclass
class StatLine:
    """What a line named, and nothing that it left out."""

    scores: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    gear: dict[str, int] = field(default_factory=dict)
    feats: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)

    def set_score(self, name: str, value: int) -> None:
        if self.scores.setdefault(name, value) != value:
            raise Refusal(f"{name} is given twice, as {self.scores[name]} and as {value}. Keep one.")

    def set_skill(self, name: str, level: int) -> None:
        name = next((other for other in self.skills if key(other) == key(name)), name)
        if self.skills.setdefault(name, level) != level:
            raise Refusal(f"{name} is given twice, as {self.skills[name]} and as {level}. Keep one.")

    def include(self, other: "StatLine") -> None:
        for name, value in other.scores.items():
            self.set_score(name, value)
        for name, level in other.skills.items():
            self.set_skill(name, level)
        self.gear |= other.gear
        self.feats += other.feats
        self.notes += other.notes


def skill_name(book: Book, typed: str) -> str:
    """One name for the skills that have several."""
    if key(typed) in _MEDICAL:
        return book.medical
    if key(typed) in _JACK:
        return JACK
    name = squeeze(typed)
    return name[:1].upper() + name[1:]


def read(book: Book, text: str, *, editing: bool = False, whole: bool = False) -> StatLine:
    """When `editing`, a minus removes an item. A `whole` sheet is expected to hold every score."""
    line = StatLine()
    rest = straighten(text)
    for pattern, plainly in _REWORDINGS:
        rest = pattern.sub(plainly, rest)
    scores, items = _patterns(book.name)
    _refuse_unclear(book, rest, editing=editing)
    if editing:
        rest = _NEGATION.sub("-", rest)
        line.removed = [squeeze(item) for item in _REMOVAL.findall(rest)]
        rest = _REMOVAL.sub(",", rest)
    elif book.upp and whole:
        rest = upp.closed_up(rest)
    rest = scores.sub(lambda found: _take_score(book, line, found), _LABEL.sub(",", rest))
    line.notes += (squeeze(aside).strip("()") for aside in ASIDE.findall(rest))
    rest = ASIDE.sub(",", rest)
    if book.upp:
        rest = _take_upp(book, line, rest, expected=whole and book.upp[0] not in line.scores)
    rest = items.sub(lambda found: _take_item(book, line, found), rest)
    for part in _SEPARATOR.split(rest):
        _take_skills(book, line, part)
    return line


@cache
def _patterns(rules: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    book = BOOKS[rules]
    scores = _any_of([word for name, score in book.scores.items() for word in (name, *score.aliases)])
    items = _any_of([word for name, aliases in (book.gear | book.feats).items() for word in (name, *aliases)])
    return (
        re.compile(
            rf"(?<![\w/(])(?P<name>{scores})\.?(?P<gap>\s*[:=]?\s*)"
            r"(?P<value>[+-]? ?\d+|(?<=[\s:=])(?-i:[A-HJ-NP-Z]))(?![\w/]|\.\d)(?:\s*\((?:DM ?)?[+-]?\d\))?",
            re.IGNORECASE,
        ),
        re.compile(
            r"(?:(?:^|(?<=[,;]))\s*(?P<before>\d{1,3}) ?(?:[x×]|doses? of)? ?|(?<![\w/(]))"
            rf"(?P<name>{items})s?\b(?:\s*(?:\((?P<field>[^()]*)\)|[x×*:]?\s*(?P<after>\d{{1,3}})\b(?: doses?)?))?",
            re.IGNORECASE,
        ),
    )


def _any_of(words: list[str]) -> str:
    return "|".join("[ -]?".join(map(re.escape, re.split("[ -]", word))) for word in sorted(words, key=len)[::-1])


def _refuse_unclear(book: Book, text: str, *, editing: bool) -> None:
    for word, present, full in re.findall(r"([^\W\d]+):? ?(\d+) ?/ ?(\d+)", text):
        if name := book.score_named(word):
            raise Refusal(
                f"{name} has two numbers. Give the full score alone, {name} {full}. "
                f"A referee can then set it to {present} with /character adjust."
            )
    for found in re.finditer(
        r"(?:^|[,;])\s*[+-]\d|([^\W\d]+(?: save)?)\)?:? ?\+\d", text if editing else "", re.IGNORECASE
    ):
        if book.score_named(found[1] or "") not in book.saves:
            raise Refusal("An edit takes new values, not changes: END 8, Pilot 3, medical drug x4. Leave out the sign.")


def _take_score(book: Book, line: StatLine, found: re.Match[str]) -> str:
    name, typed = book.score_named(found["name"]), found["value"].replace(" ", "")
    if name is None or (typed.isalpha() and name not in book.upp):
        return found[0]
    if len(typed) > _MOST_DIGITS:
        raise Refusal(f"{name} can be at most {book.scores[name].most}.")
    value = upp.DIGITS.index(typed) if typed.isalpha() else int(typed)
    # In `STR-9` and `STR - 9` the dash only joins, as it does in `Medical-2`.
    joined = (not found["gap"] or " " in found["value"]) and book.scores[name].least >= 0
    line.set_score(name, abs(value) if joined else value)
    return ","


def _take_upp(book: Book, line: StatLine, text: str, *, expected: bool) -> str:
    found = upp.locate(text, expected=expected)
    if found is None:
        return text
    for name, digit in zip(book.upp, found["digits"].upper(), strict=True):
        line.set_score(name, upp.DIGITS.index(digit))
    if found["psi"]:
        line.notes.append(f"Psi {found['psi']}")
    return f"{text[: found.start()]},{text[found.end() :]}"


def _take_item(book: Book, line: StatLine, found: re.Match[str]) -> str:
    spellings = {key(word): name for name, aliases in (book.gear | book.feats).items() for word in (name, *aliases)}
    name, detail = spellings.get(key(found["name"])), squeeze(found["field"] or "")
    if name is None or re.search(r"\b(?:no|without) $", found.string[: found.start()], re.IGNORECASE):
        return found[0]
    if name in book.feats:
        fields = [squeeze(part).lower() for part in re.split("[,;]", detail) if part.strip()]
        line.feats += [f"{name} ({part})" for part in fields] or [name]
        return ","
    doses = re.fullmatch(r"[x×]?(\d{1,3})(?: doses?)?", detail)
    line.gear[name] = line.gear.get(name, 0) + int(found["before"] or found["after"] or (doses[1] if doses else 1))
    return f",{detail}," if detail and not doses else ","


def _take_skills(book: Book, line: StatLine, part: str) -> None:
    def take(found: re.Match[str]) -> str:
        name = found[1].strip(" -:.")
        if re.search(r"\s[x×]$", name) or name.count("(") != name.count(")") or book.score_named(name):
            return found[0]
        # A career or a stray word before it must not cost a medic the skill.
        before, _, last = name.removeprefix("and ").rpartition(" ")
        medic = key(last) in ("medic", "medical", "t/medical")
        line.set_skill(skill_name(book, last if medic else f"{before} {last}"), int(found[2]))
        return f"\n{before}\n" if medic else "\n"

    for left in _SKILL.sub(take, part).split("\n"):
        note = squeeze(left).strip(" -:.")
        upp.refuse_lookalike(note, taken=bool(book.upp))
        if any(character.isalnum() for character in note):
            line.notes.append(note)
