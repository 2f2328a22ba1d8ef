"""Starting, importing and erasing a campaign, and the parts of it that are not the game.

Nothing is erased until its copy has been delivered, or someone has pressed a button to do without one.
"""

import asyncio
import secrets
from collections import deque
from hashlib import sha256

from bot.engine import limits
from bot.engine.actions import Board, CampaignDelete, CampaignImport, CampaignReferee, CampaignStart
from bot.engine.books import BOOKS
from bot.engine.calendar import FIRST_DATE, parse_date, short_stamp
from bot.engine.events import Event
from bot.engine.options import Channel
from bot.engine.presses import Erase, Replace
from bot.engine.refusal import Refusal
from bot.engine.state import Campaign, Member, Scene
from bot.engine.text import counted, fold, squeeze
from bot.present.markup import bold, escape
from bot.present.reply import Attachment, Reply
from bot.service import exports
from bot.service.calls import Caller
from bot.service.imports import Import
from bot.service.offers import Offer, Premise
from bot.service.turn import Change, Shown, Turn
from bot.store.database import Unsaved
from bot.store.records import Seat

UNNAMED = "Traveller"


def usable_log(channel: Channel) -> Channel:
    if channel.problem:
        raise Refusal(f"{channel.name} won't do: {channel.problem}. Pick another channel, or change its permissions.")
    return channel


def start(caller: Caller, action: CampaignStart) -> Change:
    scene = Scene(name=squeeze(action.name or UNNAMED), rules=action.rules, now=parse_date(action.date or FIRST_DATE))
    referee = action.referee or caller.member
    seat = _new_seat(caller, (referee,), usable_log(action.log or caller.channel))
    facts = {"name": scene.name, "rules": BOOKS[scene.rules].title, "referee": referee.name, "log": seat.log.name}
    return Change(seat, Campaign(scene, {}), [Event(kind="started", at=scene.now, facts={**facts})], founding=[])


async def import_afresh(caller: Caller, action: CampaignImport) -> Change:
    seat = _new_seat(caller, (caller.member,), usable_log(caller.channel))
    return _imported(seat, await asyncio.to_thread(Import, action.file.content, action.file.size))


async def offer_to_replace(turn: Turn, action: CampaignImport) -> Shown:
    found = await asyncio.to_thread(Import, action.file.content, action.file.size)
    await asyncio.to_thread(deque, found.entries(), 0)
    scene, here = found.campaign.scene, turn.campaign
    characters = "characters" if turn.record.damaged else counted(len(here.characters), "character")
    copied, files, outcome = await _hand_over_a_copy(turn)
    lines = [
        f"The file holds {bold(escape(scene.name))}: {BOOKS[scene.rules].title}, {short_stamp(scene.now)}, "
        f"{counted(len(found.campaign.characters), 'character')}.",
        f"It would replace {bold(escape(here.scene.name))}, its {characters} and "
        "its history. The referees and the log channel stay. Nothing has changed yet.",
        outcome,
    ]
    offer = Offer.to(
        "Replace with no full copy" if copied is None else "Replace the campaign",
        Replace(digest=sha256(action.file.content).hexdigest(), copied=copied),
        style="danger",
        premise=Premise(changed=turn.seat.changed) if copied is None else None,
    )
    return Shown(Reply("Replace this campaign?", lines, tone="bad", files=files), [offer], action.file.content)


async def replace(turn: Turn, action: Replace) -> Change:
    content = await turn.store.upload(turn.seat.id)
    if content is None or sha256(content).hexdigest() != action.digest:
        raise Refusal("That file was offered over a day ago, or another has been since. Use /campaign import again.")
    _require_copied(turn, action.copied, "import", "Replace with no copy")
    seat = _new_seat(turn.caller, turn.seat.referees or (turn.caller.member,), turn.seat.log)
    seat = seat.model_copy(update={"board": turn.seat.board, "log": seat.log if seat.log.id else turn.caller.channel})
    return _imported(seat, await asyncio.to_thread(Import, content, len(content)))


async def prepare_to_erase(turn: Turn, action: CampaignDelete) -> Shown:
    name = _confirmed(turn, action)
    copied, files, outcome = await _hand_over_a_copy(turn)
    reply = Reply(f"{escape(name)} is not erased", [outcome, "Nothing has changed."], tone="bad", files=files)
    if copied is not None:
        return Shown(reply, then=Erase(copied=copied))
    return Shown(
        reply, [Offer.to("Erase with no copy", Erase(), style="danger", premise=Premise(changed=turn.seat.changed))]
    )


async def erase(turn: Turn, action: CampaignDelete | Erase) -> Reply:
    copied = action.copied if isinstance(action, Erase) else None
    name = _confirmed(turn, action) if isinstance(action, CampaignDelete) else turn.campaign.scene.name
    _require_copied(turn, copied, "delete", "Erase with no copy")
    await turn.store.erase(turn.seat)
    lines = ["The bot holds nothing of it now. Messages in the log channel stay."]
    if copied is not None:
        lines.append("The export is the only copy, so save it now. /campaign import brings it back.")
    return Reply(f"{escape(name)} is erased", lines)


async def change_referees(turn: Turn, action: CampaignReferee) -> Change:
    others = tuple(referee for referee in turn.seat.referees if referee.id != action.member.id)
    referees = others if action.remove else (*others, action.member)
    if action.remove and others == turn.seat.referees:
        raise Refusal(f"{action.member.name} is not a referee. /campaign settings lists them.")
    if not (referees or turn.caller.manager):
        raise Refusal("That would leave no referee. Add another first.")
    if len(referees) > limits.REFEREES:
        raise Refusal(f"A campaign has at most {limits.REFEREES} referees. Remove one first.")
    event = turn.event("referee removed" if action.remove else "referee added", member=action.member.name)
    return Change(turn.seat.model_copy(update={"referees": referees}), turn.campaign, [event])


async def move_board(turn: Turn, _: Board) -> Change:
    channel = usable_log(turn.caller.channel)
    event = turn.event("board moved", channel=channel.name)
    return Change(turn.seat.model_copy(update={"board": channel}), turn.campaign, [event])


def _new_seat(caller: Caller, referees: tuple[Member, ...], log: Channel) -> Seat:
    """The id is random, so that an erased campaign's buttons and nonces never fit a later one."""
    assert caller.server
    return Seat(id=1 + secrets.randbits(48), server=caller.server, referees=referees, log=log)


def _imported(seat: Seat, found: Import) -> Change:
    """It is answered privately, since anyone could open the file from a public reply."""
    scene = found.campaign.scene
    event = Event(kind="imported", at=scene.now)
    event.facts = {"name": scene.name, "rules": BOOKS[scene.rules].title, "entries": found.count}
    seat = seat.model_copy(update={"top": found.top})
    return Change(seat, found.campaign, [event], quiet=True, founding=[], imported=found)


def _confirmed(turn: Turn, action: CampaignDelete) -> str:
    name = turn.campaign.scene.name
    if fold(action.confirm) != fold(name):
        raise Refusal(f"To erase this campaign for good, give its name in confirm: {name}")
    return name


async def _hand_over_a_copy(turn: Turn) -> tuple[int | None, list[Attachment], str]:
    """The last entry of a full copy that arrived, the files that the answer must carry, and what to say of it."""
    if not turn.actor.referee:
        return None, [], "A copy holds the secrets, so only a referee can have one. Ask them for /campaign export."
    try:
        copy = await exports.copy(turn)
    except (exports.TooLarge, Unsaved) as refusal:
        return None, [], f"No copy could be made. {escape(refusal)}"
    lines = ["Save this file: a private message does not last.", *copy.caveats]
    reply = Reply(f"A copy of {escape(turn.campaign.scene.name)}", lines, files=[copy.file])
    if turn.caller.hand_over and not await turn.caller.hand_over(reply):
        return None, [], "Its copy could not be delivered. Check that I may attach files here, and try again."
    files = [] if turn.caller.hand_over else reply.files
    if copy.left_out:
        return None, files, f"The copy is not whole. {copy.caveats[0]}"
    return copy.last, files, "The export is your way back."


def _require_copied(turn: Turn, copied: int | None, command: str, label: str) -> None:
    # A damaged campaign takes no commands, so it can't have changed.
    if copied not in (None, turn.seat.last) and not turn.record.damaged:
        raise Refusal(
            f"The campaign has changed since its copy was made, so it is kept. Use /campaign {command} again.",
            remedy=(label, {"copied": None}),
        )
