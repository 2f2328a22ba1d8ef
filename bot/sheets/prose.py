"""Characters as books and generators print them: a line with the UPP, and the lines that follow it."""

import re
from dataclasses import dataclass, field

from bot.engine import limits, statline, upp
from bot.engine.books import Book
from bot.engine.commands.roster import Recruit
from bot.engine.refusal import Refusal
from bot.engine.text import clean, shorten, squeeze, straighten
from bot.sheets.cells import within_limit

_NAME = re.compile(r"name\s*[:=]\s*(.*)", re.IGNORECASE)
_WORLD = re.compile(r"\b[A-EX][0-9A-Z]{6}-[0-9A-Z]\b(?<![A-Z]{7}-.)", re.IGNORECASE)
_AGE = re.compile(r"\bage:?\s*\d|\d+ (?:yrs?|years)\.? old", re.IGNORECASE)
_STRENGTH = re.compile(r"\b(?:STR|Strength)\b\s*[:=]?\s*[0-9A-H]\d?\b", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•#>]+|\d{1,3}[.)])\s+|\*\*")
_NAME_ENDS = re.compile(r"\s{2,}(?=.*\d)|[,;|(]|\s-\s|:\s*$")
_CAREER = re.compile(
    r"(?:Navy|Marines?|Army|Scouts?|Merchants?|Other) (?:(?:[1-4](?:st|nd|rd|th)|First|Second|Third|Fourth) Officer"
    r"|(?:Lt\.? |Lieutenant |Force )?(?:Cmdr|Commander|Colonel)"
    r"|Ensign|Lieutenant|Captain|Major|Brigadier|General|Admiral)"
    r" (?=\S)",
    re.IGNORECASE,
)
_SCORE_HEADINGS = re.compile(r"STR\W+DEX\W+END\W+INT\W+EDU\W+SOC\W*$", re.IGNORECASE)
_MONEY = re.compile(r"\b((?:savings|funds?|debts?|pension|money|wealth|mortgage):? +)(?=\d{6}\b)", re.IGNORECASE)
_MOST_LINES = 10_000


@dataclass
class _Block:
    line: int
    name: str
    scored: bool = False
    parts: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def read(book: Book, text: str) -> list[Recruit]:
    lines = [(number, line) for number, raw in enumerate(text.splitlines(), start=1) if raw and (line := _tidy(raw))]
    if len(lines) > _MOST_LINES:
        raise Refusal(f"That is over {_MOST_LINES:,} lines, too many for a party. Send the characters alone.")
    blocks = [_Block(0, "")]
    for number, line in lines:
        try:
            _take(blocks, number, line)
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal} Nobody was added.") from None
    above, *found = blocks
    if not found:
        world = " A code such as A86768B-C is a world's." if above.left_out else ""
        raise Refusal(f"I can't find a character.{world} Each needs a name and a UPP: Mara Voss 786A9A Age 38.")
    found[0].left_out[:0] = [*above.parts, *above.left_out]
    recruits = []
    for block in found:
        recruits.append(_recruit(book, block))
        within_limit(recruits)
    return recruits


def _tidy(raw: str) -> str:
    line = _MONEY.sub(r"\1Cr", _SCORE_HEADINGS.sub("", _BULLET.sub("", straighten(clean(raw)))))
    line = upp.closed_up(line) if len(line) <= limits.STATS else line
    return line if any(character.isalnum() for character in line) else ""


def _take(blocks: list[_Block], number: int, line: str) -> None:
    if len(line) > limits.STATS:
        raise Refusal(f"It is over {limits.STATS:,} characters long.")
    current = blocks[-1]
    if _WORLD.search(line) and not upp.locate(line, expected=False):
        current.left_out.append(shorten(line, limits.NAME))
        return
    labelled = _NAME.fullmatch(line)
    line = _WORLD.sub("", labelled[1] if labelled else line)
    # Cash and ages are blanked, not cut, so that positions in the line still hold.
    bare = statline.ASIDE.sub(lambda aside: "," * len(aside[0]), line)
    profile = upp.locate(bare, expected=bool(_AGE.search(line)) and not line.isupper())
    if profile and current.scored and re.fullmatch(r"\d{4}00", profile[0]) and not _AGE.search(line):
        raise Refusal(f"{profile[0]} could be cash or a UPP. Write Cr{profile[0]} or UPP {profile[0]}.")
    scores = profile or _STRENGTH.search(bare)
    if not (scores or labelled):
        for word in re.findall(r"[\w-]+", bare):
            upp.refuse_lookalike(word, taken=True)
        if _AGE.search(line) and current.line and any(map(_AGE.search, current.parts)):
            raise Refusal("It looks like a new character, and has no UPP.")
        current.parts.append(line)
        return
    head = bare[: scores.start()] if scores else bare
    name = _NAME_ENDS.split(head, maxsplit=1)[0]
    rest = line[len(name) :]
    if name := squeeze(name).strip(" :-"):
        blocks.append(_Block(number, name))
    elif not current.line or (current.scored and (profile or any(map(_STRENGTH.search, current.parts)))):
        blocks.append(_Block(number, _name_above(current)))
    blocks[-1].scored |= bool(scores)
    blocks[-1].parts.append(
        rest if profile is None else rest.replace(profile[0], f" UPP {profile['digits']}{_psi(profile)},", 1)
    )


def _psi(profile: re.Match[str]) -> str:
    return f"-{profile['psi']}" if profile["psi"] else ""


def _name_above(block: _Block) -> str:
    if not block.parts or re.search(r"[\d:,]", block.parts[-1]):
        raise Refusal("There are scores, and no name before them.")
    return block.parts.pop()


def _recruit(book: Book, block: _Block) -> Recruit:
    career = _CAREER.match(block.name)
    parts = [career[0], *block.parts] if career else block.parts
    # A printed line can break between a skill and its level.
    text = re.sub(r"(?<=[^\W\d]-), (?=\d)", "", ", ".join(parts))
    try:
        if len(text) > 4 * limits.STATS:
            raise Refusal("The description is too long. Keep the scores, skills and gear.")
        line = statline.read(book, text, whole=True)
    except Refusal as refusal:
        raise Refusal(f"Line {block.line}: {refusal} Nobody was added.") from None
    long = [note for note in line.notes if len(note) > limits.TEXT]
    line.notes = [note for note in line.notes if note not in long]
    left_out = [shorten(part, limits.NAME) for part in (*block.left_out, *long)]
    return Recruit(block.name[career.end() if career else 0 :], line, f"Line {block.line}", left_out=left_out)
