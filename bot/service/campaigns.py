"""Starting, importing and erasing a campaign, and the parts of it that are not the game."""

import asyncio
import secrets
from contextlib import suppress
from hashlib import sha256

from bot.engine import limits
from bot.engine.actions import Board, CampaignDelete, CampaignImport, CampaignReferee, CampaignStart
from bot.engine.books import BOOKS
from bot.engine.calendar import FIRST_DATE, parse_date, short_stamp
from bot.engine.events import Event
from bot.engine.options import Channel
from bot.engine.presses import Replace
from bot.engine.refusal import Refusal
from bot.engine.state import Campaign, Member, Scene
from bot.engine.text import counted, fold, squeeze
from bot.present.markup import bold, escape
from bot.present.reply import Attachment, Reply
from bot.service import exports
from bot.service.calls import Caller
from bot.service.offers import Offer, Premise
from bot.service.turn import Change, Shown, Turn
from bot.store.records import Seat
from bot.store.store import entry_row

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
    return await asyncio.to_thread(lambda: _imported(seat, exports.read(action.file.content, action.file.size)))


async def offer_to_replace(turn: Turn, action: CampaignImport) -> Shown:
    found = await asyncio.to_thread(exports.read, action.file.content, action.file.size)
    scene, here = found.campaign.scene, turn.campaign
    lines = [
        f"The file holds {bold(escape(scene.name))}: {BOOKS[scene.rules].title}, {short_stamp(scene.now)}, "
        f"{counted(len(found.campaign.characters), 'character')}.",
        f"It would replace {bold(escape(here.scene.name))}, its {counted(len(here.characters), 'character')} and "
        "its history. The referees and the log channel stay. Nothing has changed yet.",
    ]
    replace = Replace(digest=sha256(action.file.content).hexdigest())
    offer = Offer.to("Replace the campaign", replace, style="danger", premise=Premise(changed=turn.seat.changed))
    files = await _keepsake(turn)
    lines.append(
        "The attached export is your way back." if files else "It is too large to export, so there is no way back."
    )
    return Shown(Reply("Replace this campaign?", lines, tone="bad", files=files), [offer], action.file.content)


async def replace(turn: Turn, action: Replace) -> Change:
    content = await turn.store.upload(turn.seat.id)
    if content is None or sha256(content).hexdigest() != action.digest:
        raise Refusal("Another file has been offered since. Use /campaign import again.")
    seat = _new_seat(turn.caller, turn.seat.referees, turn.seat.log).model_copy(update={"board": turn.seat.board})
    return await asyncio.to_thread(lambda: _imported(seat, exports.read(content, len(content))))


async def erase(turn: Turn, action: CampaignDelete) -> Reply:
    name = turn.campaign.scene.name
    if fold(action.confirm) != fold(name):
        raise Refusal(f"To erase this campaign for good, give its name in confirm: {name}")
    files = await _keepsake(turn) if turn.actor.referee else []
    await turn.store.erase(turn.seat)
    lines = ["The bot holds nothing of it now. Messages in the log channel stay."]
    lines += ["This last export is the only copy. /campaign import brings it back."] * len(files)
    return Reply(f"{escape(name)} is erased", lines, files=files)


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


def _imported(seat: Seat, found: exports.Export) -> Change:
    """It is answered privately, since anyone could open the file from a public reply."""
    scene = found.campaign.scene
    event = Event(kind="imported", at=scene.now)
    event.facts = {"name": scene.name, "rules": BOOKS[scene.rules].title, "entries": len(found.journal)}
    seat = seat.model_copy(update={"last": len(found.journal), "top": found.top})
    return Change(
        seat, found.campaign, [event], quiet=True, founding=[entry_row(seat.id, each) for each in found.journal]
    )


async def _keepsake(turn: Turn) -> list[Attachment]:
    """An export of a campaign that is about to go, unless it is too large for one."""
    with suppress(exports.TooLarge):
        return [await exports.as_json(turn)]
    return []
