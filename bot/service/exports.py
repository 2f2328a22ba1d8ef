"""A whole campaign as a file, and back. docs/architecture.md describes the format."""

import asyncio
import gzip
import json
import re
import zlib
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from pydantic import ValidationError

from bot.engine import limits, names
from bot.engine.books import BOOKS, Book
from bot.engine.game import Actor
from bot.engine.journal import Entry
from bot.engine.refusal import Refusal
from bot.engine.registry import RULE_SETS, open_game
from bot.engine.state import Campaign, Character, Member, Scene, Stored
from bot.engine.text import clean, fold, shorten
from bot.present import charts, entries, records
from bot.present.reply import Attachment
from bot.service.turn import Turn

FORMAT = "sickbay"
VERSION = 1
_GZIP = b"\x1f\x8b"


class TooLarge(Refusal):
    """An export that could not be sent, or not be imported again."""


class _Document(Stored):
    format: str
    version: int
    scene: Scene
    added: int
    top: int | None
    characters: list[dict[str, Any]]
    journal: list[Entry]


@dataclass(frozen=True)
class Export:
    campaign: Campaign[Any]
    journal: list[Entry]
    top: int | None


async def as_json(turn: Turn) -> Attachment:
    campaign = turn.campaign
    head = {
        "format": FORMAT,
        "version": VERSION,
        "scene": campaign.scene.stored(),
        "added": campaign.added,
        "top": turn.seat.top,
        "characters": [character.stored() for character in campaign.characters.values()],
    }
    # Entries are JSON already, and go in as they were stored, one to a line.
    journal = ",\n".join(await _journal(turn))
    text = json.dumps(head, ensure_ascii=False, indent=1).removesuffix("\n}") + f',\n "journal": [\n{journal}\n]}}\n'
    return await asyncio.to_thread(_packed, campaign.scene, "json", text)


async def as_markdown(turn: Turn) -> Attachment:
    journal = map(Entry.model_validate_json, await _journal(turn))
    text = await asyncio.to_thread("".join, records.medical_log(turn.game(), journal))
    return await asyncio.to_thread(_packed, turn.campaign.scene, "md", text)


def read(content: bytes, size: int) -> Export:
    if size > limits.EXPORT_FILE:
        raise Refusal(f"That file is too large. The limit is {limits.EXPORT_FILE // limits.MIB} MiB.")
    found = _parsed(content)
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise Refusal("That is not a Sickbay export. For characters from other tools, use /character import.")
    if isinstance(found.get("version"), int) and found["version"] > VERSION:
        raise Refusal(f"That export is from a newer Sickbay. This one reads up to format {VERSION}: upgrade it.")
    try:
        return _checked(_Document.model_validate(found))
    except ValidationError as error:
        cause = f"{'.'.join(map(str, error.errors()[0]['loc']))}: {error.errors()[0]['msg']}"
    except (ValueError, Refusal) as error:
        cause = str(error).rstrip(".")
    except (ArithmeticError, AssertionError, LookupError, RecursionError, TypeError):
        cause = "its parts don't fit together"
    raise Refusal(f"That export is damaged ({shorten(clean(cause), limits.TEXT)}). Export the campaign again.")


async def _journal(turn: Turn) -> list[str]:
    found, size = [], 0
    async for entry in turn.store.journal(turn.seat):
        found.append(entry)
        size += len(entry)
        if size > limits.EXPORT_UNPACKED:
            raise _too_large()
    return found


def _packed(scene: Scene, ending: str, text: str) -> Attachment:
    name = re.sub(r"\W+", "-", fold(scene.name), flags=re.ASCII).strip("-") or "campaign"
    content = text.encode()
    if len(content) <= limits.EXPORT_FILE:
        return Attachment(f"{name}.{ending}", content, keep=True)
    packed = gzip.compress(content)
    if len(content) > limits.EXPORT_UNPACKED or len(packed) > limits.EXPORT_FILE:
        raise _too_large()
    return Attachment(f"{name}.{ending}.gz", packed, keep=True)


def _too_large() -> TooLarge:
    return TooLarge("This campaign is too large to export. Whoever runs the bot can copy it with sickbay backup.")


def _parsed(content: bytes) -> Any:
    try:
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(limits.EXPORT_UNPACKED + 1)
        if len(content) > limits.EXPORT_UNPACKED:
            raise Refusal(f"That file is too large. Unpacked, the limit is {limits.EXPORT_UNPACKED // limits.MIB} MiB.")
        return json.loads(content)
    except (ValueError, RecursionError, OSError, EOFError, zlib.error):
        raise Refusal(
            "That is not JSON, or it is cut short. Send the file from /campaign export format:json."
        ) from None


def _checked(document: _Document) -> Export:
    """Anything that would break the campaign later, an undo included, has to break here."""
    scene, journal = document.scene, document.journal
    _require(document.version == VERSION, "it has no known version")
    _require(scene.rules in BOOKS, "it has no known rule set")
    _require(len(document.characters) <= limits.CHARACTERS, f"it has over {limits.CHARACTERS} characters")
    characters = sorted((_character(document, stored) for stored in document.characters), key=lambda other: other.id)
    campaign = Campaign(scene, {character.id: character for character in characters}, document.added)
    _require(len(campaign.characters) == len(characters), "two characters have one id")
    game = open_game(campaign, Actor(Member(id="", name=""), referee=True))
    for character in characters:
        names.free_name(game, character.name, character.id)
        charts.chart(game, character)
    for number, entry in enumerate(journal, start=1):
        _require(entry.number == number and 0 <= (entry.previous or 0) < number, f"entry {number} is out of order")
        for referee in (True, False):
            entries.in_full(entry, referee=referee)
        if before := entry.image:
            _require((before.scene or scene).rules == scene.rules, f"entry {number} is of another rule set")
            for identity, stored in before.characters.items():
                _require(stored is None or _character(document, stored).id == identity, f"entry {number} mixes up ids")
    _require(document.top is None or 0 < document.top <= len(journal), "its latest action is missing")
    return Export(campaign, journal, document.top)


def _character(document: _Document, stored: dict[str, Any]) -> Character:
    character: Character = RULE_SETS[document.scene.rules].CHARACTER.model_validate(stored)
    _require(0 < character.id <= document.added < 2**31, f"{character.name} has an impossible id")
    _require(_in_range(BOOKS[document.scene.rules], character), f"{character.name} has impossible scores")
    return character


def _in_range(book: Book, character: Character) -> bool:
    full = character.sheet.scores
    if full.keys() != book.scores.keys() or character.scores.keys() != set(book.tracked):
        return False
    # A tool that sorts keys would otherwise shuffle the UPP.
    character.scores = {name: character.scores[name] for name in book.tracked}
    character.sheet.scores = {name: full[name] for name in book.scores}
    within_sheet = all(score <= full[name] for name, score in character.scores.items())
    above_floor = all(score >= 0 or book.scores[name].floor < 0 for name, score in character.scores.items())
    return (
        within_sheet
        and above_floor
        and all(rule.least <= full[name] <= rule.most for name, rule in book.scores.items())
    )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
