"""An import that waits to be confirmed: how it is stored, what would come of adding it, and how that is shown."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Self

from bot.app.buttons import NO_LONGER_KEPT
from bot.app.context import CommandContext
from bot.app.display.markup import bold, escape, small, width
from bot.app.display.reply import Reply
from bot.core import limits
from bot.core.buttons import digest_of_text
from bot.core.dice.rolls import Dice
from bot.core.game import Game
from bot.core.refusal import Refusal
from bot.core.sheet import missing_figures
from bot.core.sheet.line import Doubt, Recruit, StatLine
from bot.core.state import Character, Member
from bot.core.stored import Stored
from bot.core.text import counted, listing, shorten
from bot.features.characters import sheet_lines
from bot.features.characters.commands.adding import enlist
from bot.importers.drafts import Survey
from bot.rulesets.registry import RULE_SETS
from bot.store.sql import DRAFT

PAGE = 5
# About three screens of a phone.
_ROOM = 2400
_LIST_ROOM = 100
# The previews that one campaign keeps, since each can be as large as its file.
_MOST_DRAFTS = 25


class Tried(NamedTuple):
    """The sheet at a `place` in a preview, with the character that it would make, or else the `problem`."""

    place: int
    recruit: Recruit
    character: Character | None
    problem: str

    @property
    def name(self) -> str:
        return shorten(self.recruit.name, limits.NAME) or self.recruit.place or "No name"

    @property
    def needs_a_look(self) -> bool:
        return bool(self.problem) or self.recruit.in_doubt


def card(game: Game, sheets: Sequence[Tried], start: int) -> tuple[Reply, list[Tried]]:
    """Return the page that begins at `sheets[start]`, and the sheets on it. It is `abridged` if `in_full` has more."""
    ready, several = sum(sheet.character is not None for sheet in sheets), len(sheets) > 1
    page, questions, lines = list[Tried](), list[str](), list[str]()
    if ready and ready < len(sheets):
        questions.append(f"⚠️ {len(sheets) - ready} of {len(sheets)} will be left out unless corrected.")
    for sheet in sheets[start : start + PAGE]:
        block = ["", *([_heading(sheet)] if several or not ready else []), *_block(game, sheet, whole=False)]
        asked = _questions(sheet, named=several)
        if page and width("\n".join([*questions, *asked, *lines, *block])) > _ROOM:
            break
        lines, questions = lines + block, questions + asked
        page.append(sheet)
    if elsewhere := sum(
        len(_questions(sheet, named=False)) for sheet in (*sheets[:start], *sheets[start + len(page) :])
    ):
        questions.append(f"❓ Other pages have {counted(elsewhere, 'question')}.")
    title = f"Add {counted(ready, 'character') if several else escape(sheets[0].name)}?"
    ending = small("Nobody is added until you press Add." if ready else "Nobody can be added yet.")
    reply = Reply(title if ready else "Correct this first", [*questions, *lines, ending])
    reply.tone = "plain" if ready == len(sheets) else "bad"
    if len(page) < len(sheets):
        reply.footer = f"{start + 1} to {start + len(page)} of {len(sheets)}"
    reply.abridged = len(page) < len(sheets) or any(_is_cut_short(sheet) for sheet in page)
    return reply.attach_overflow("sheet.txt"), page


def in_full(game: Game, sheets: Sequence[Tried]) -> Reply:
    """Every sheet, with nothing cut short."""
    blocks = (
        ["", _heading(sheet), *_questions(sheet, named=False), *_block(game, sheet, whole=True)] for sheet in sheets
    )
    return Reply("All that I read", [line for block in blocks for line in block]).attach_overflow("preview.txt")


def question(doubt: Doubt) -> str:
    """Word a doubt as a question, quoting the text that each reading came from."""
    first, *others = doubt.choices
    if doubt.about == "name":
        return f"Is the name {listing(choice.label for choice in doubt.choices)}? " + (
            "I took the first." if others else "That is only a guess."
        )
    if first.line.removed:
        return f"Is “{others[0].source}” a skill? It may be a roll in a career's history, so I left it out."
    readings = (
        choice.label + (f" (from “{choice.source}”)" if choice.source != choice.label else "")
        for choice in doubt.choices
    )
    return f"Is it {listing(readings)}? I took the first."


class Candidate(Stored):
    """One character of a file. If it could not be read, `unread` says why, and `text` is what stood there."""

    recruit: Recruit
    unread: str = ""
    text: str = ""
    dropped: bool = False


class Draft(Stored):
    """A file's characters, who sent it, and the options that came with it. A cancelled one has no `sheets`."""

    by: Member
    player: Member | None = None
    npc: bool = False
    sheets: list[Candidate]

    @classmethod
    def of(cls, survey: Survey, by: Member, player: Member | None, *, npc: bool) -> Self:
        """Make a draft from what a file held, with the unreadable sheets first, where they will be seen.

        Ruling: in a file with NPCs, one that is unreadable counts as an NPC, so that correcting it gives nothing away.
        """
        npcs = any(recruit.npc for recruit in survey.recruits) or any(sheet.npc for sheet in survey.unread)
        unread = [
            Candidate(recruit=Recruit(sheet.name, StatLine(), sheet.place, npc=npcs), unread=sheet.why, text=sheet.text)
            for sheet in survey.unread
        ]
        return cls(
            by=by,
            player=player,
            npc=npc,
            sheets=[*unread, *(Candidate(recruit=recruit) for recruit in survey.recruits)],
        )


@dataclass
class Trial:
    """A copy of the game with a draft's characters added, and the result for each sheet that is not dropped."""

    game: Game
    sheets: list[Tried]

    @property
    def ready(self) -> list[Recruit]:
        return [sheet.recruit for sheet in self.sheets if sheet.character]


async def trial(context: CommandContext, draft: Draft) -> Trial:
    def add_all() -> Trial:
        game, tried = (
            Game(context.campaign, RULE_SETS[context.campaign.scene.rules], context.actor, Dice(Random(0))),
            [],
        )
        for place, candidate in enumerate(draft.sheets):
            if candidate.dropped:
                continue
            try:
                added = None if candidate.unread else enlist(game, candidate.recruit, draft.player, npc=draft.npc)
                tried.append(Tried(place, candidate.recruit, added, candidate.unread))
            except Refusal as refusal:
                tried.append(Tried(place, candidate.recruit, None, str(refusal)))
        return Trial(game, tried)

    return await asyncio.to_thread(add_all)


async def begin(context: CommandContext, draft: Draft) -> str:
    """Store a new draft, and return its name."""
    row = _row(context.caller.cause), await _written(draft)
    await context.store.buttons.save_draft(context.info.id, row, like=_row("*"), most=_MOST_DRAFTS)
    return context.caller.cause


async def save(context: CommandContext, name: str, draft: Draft) -> None:
    """Store a changed draft. The caller must hold the campaign's lock."""
    await context.store.buttons.rewrite_offers(context.info.id, _row(name), await _written(draft))


async def load(context: CommandContext, name: str) -> Draft:
    """Return a draft to whoever sent it, if they may still add it."""
    body = await context.store.buttons.offers(context.info.id, _row(name))
    try:
        draft = await asyncio.to_thread(Draft.model_validate_json, body or "")
    except ValueError:
        # A draft is too short-lived to upgrade, so one of an earlier release may not load.
        raise Refusal(NO_LONGER_KEPT) from None
    if not draft.sheets:
        raise Refusal(NO_LONGER_KEPT)
    if draft.by.id != context.caller.member.id:
        raise Refusal("That import is someone else's. /character import starts one of your own.")
    if (draft.npc or draft.player) and not context.actor.referee:
        raise Refusal("Only a referee can add NPCs, or characters for another player.")
    return draft


async def edition(draft: Draft) -> str:
    """A hash that changes with any answer, correction or drop."""
    return digest_of_text(await _written(draft))


def _questions(sheet: Tried, *, named: bool) -> list[str]:
    who = f"{bold(escape(sheet.name))}: " if named else ""
    asked = [question(doubt) for doubt in sheet.recruit.doubts]
    if likely := [shorten(spare.label, 40) for spare in sheet.recruit.spares if spare.likely]:
        few = [*likely[:3], f"{len(likely) - 3} more"] if len(likely) > 4 else likely
        asked.append(f"Should I add {listing(few, 'and')}? I was not sure of {'them' if likely[1:] else 'it'}.")
    elif (
        sheet.character
        and not (sheet.character.sheet.skills or sheet.character.body)
        and (sheet.recruit.unused or sheet.recruit.line.notes)
    ):
        asked.append("I found no skills. Is that right?")
    return [f"❓ {who}{escape(text)}" for text in asked]


def _heading(sheet: Tried) -> str:
    recruit = sheet.recruit
    return bold(escape(sheet.name)) + (f" ({escape(recruit.place)})" if recruit.place and recruit.name else "")


def _block(game: Game, sheet: Tried, *, whole: bool) -> list[str]:
    """One sheet as it was read. Unless `whole`, the lists of what was not used are cut short."""
    character = sheet.character
    if character is None:
        return [f"⚠️ {escape(sheet.problem)}"]
    warnings = missing_figures.warnings(game.book_for(character), character.sheet)
    unused = [
        f"{label}: {escape(', '.join(items) if whole else sheet_lines.first_few(items, _LIST_ROOM))}"
        for label, items in _unused(sheet.recruit, character).items()
        if items
    ]
    asides = [*unused, escape(sheet_lines.player(character))]
    return [
        *([bold("Dead")] if character.dead else []),
        *(f"⚠️ {escape(warning)}" for warning in warnings),
        *sheet_lines.scores(game, character, in_columns=not whole),
        # A misread skill or weapon must be seen before it is added, so these are never cut.
        *sheet_lines.lists(game, character, whole=True),
        *(asides if whole else map(small, asides)),
    ]


def _unused(recruit: Recruit, character: Character) -> dict[str, Sequence[str]]:
    return {
        "Kept as notes": character.sheet.notes,
        "Left out": [*recruit.left_out, *(value for values in recruit.unused.values() for value in values)],
    }


def _is_cut_short(sheet: Tried) -> bool:
    lists = _unused(sheet.recruit, sheet.character).values() if sheet.character else ()
    return any(len(", ".join(items)) > _LIST_ROOM for items in lists)


async def _written(draft: Draft) -> str:
    return await asyncio.to_thread(draft.model_dump_json, exclude_defaults=True)


def _row(name: str) -> str:
    return f"{DRAFT}{name}.sheets"
