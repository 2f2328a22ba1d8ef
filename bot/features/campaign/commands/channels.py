"""Where a server's campaigns are played, and what follows when a channel or the server is gone."""

from collections.abc import Callable
from typing import Annotated
from zlib import crc32

from bot.app import buttons
from bot.app.calls import CANT_POST, Answer, Caller
from bot.app.context import Change, CommandContext, ServerContext
from bot.app.display import notices
from bot.app.display.markup import bold, escape, plain
from bot.app.display.reply import Button, Reply
from bot.app.hooks import changes, outside, refuses_with_no_campaign
from bot.app.locks import Locks
from bot.app.permissions import require_manager
from bot.core import limits
from bot.core.actions import Access, Action, Answered, Channel, Does, GivenBy, OptionInfo, Scope
from bot.core.books import BOOKS
from bot.core.buttons import ButtonAction
from bot.core.game import Game, plays
from bot.core.option_types import CampaignName
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.core.text import listing, squeeze
from bot.features.campaign import events, switches
from bot.store.records import EVERYWHERE, Directory, Listing
from bot.store.store import Store

_MOST_NAMED = 8
_MOST_PICKS = 25


class CampaignSettings(Action):
    """Show the campaign's settings, or change them."""

    command = "campaign settings"
    access = Access.REFEREE
    scope = Scope.CHANNELS
    name: CampaignName = None
    log: Annotated[Channel | None, OptionInfo("The channel for the record of play.")] = None
    first_blood: Annotated[bool | None, OptionInfo("A fight's first wound lands at random.", special=True)] = None
    stamina_overflow: Annotated[bool | None, OptionInfo("Damage past Stamina costs Lifeblood.", special=True)] = None

    apply_hits: Annotated[bool | None, OptionInfo("Apply players' damage at once, without waiting for a referee.")] = (
        None
    )
    everywhere: Annotated[bool | None, OptionInfo("Play it in every channel that has no campaign of its own.")] = None
    wound_words: Annotated[bool | None, OptionInfo("Tell players that an NPC is hurt or badly hurt.")] = None
    ammunition: Annotated[bool | None, OptionInfo("Count the rounds in each magazine.")] = None
    reroll_initiative: Annotated[bool | None, OptionInfo("Roll initiative again each round.", special=True)] = None

    @property
    def only_looks(self) -> bool:
        return not self.given


@plays(CampaignSettings)
def change_settings(game: Game[C], action: CampaignSettings) -> None:
    for name, value in action.given.items():
        if name == "log":
            game.report(events.Setting(setting=name, value=value.name))
        else:
            if name in type(game.scene).model_fields:
                setattr(game.scene, name, squeeze(value) if isinstance(value, str) else value)
            meaning = switches.meaning(name, on=value) if name in switches.NAMES else ""
            game.report(events.Setting(setting=name, value=value, meaning=meaning))


class CampaignChannel(Action):
    """Play this campaign in another channel, thread or category too."""

    command = "campaign channel"
    access = Access.REFEREE | Access.NO_REQUESTS
    does = Does.RECORD
    scope = Scope.CHANNELS
    channel: Annotated[Channel, OptionInfo("Where to play it. You must be able to post there.", categories=True)]
    remove: Annotated[bool, OptionInfo("Stop playing it there.")] = False


@changes(CampaignChannel)
async def change_channels(context: CommandContext, action: CampaignChannel) -> Change:
    if not action.remove:
        return await _claim(context, action.channel)
    directory = await context.store.servers.directory(context.info.server)
    if directory.claims.get(action.channel.id) != context.info.id:
        raise Refusal(
            f"{action.channel.name} is not one of this campaign's own channels. /campaign settings lists them."
        )
    _require_another_channel(directory, context.info.id, action.channel)
    released = context.report(events.ChannelReleased(channel=action.channel.name))
    return Change(context.info, context.campaign, [released], private=True, unlogged=True, releasing=[action.channel])


class PlayHere(Action):
    """Claim the channel in which this is pressed. It is the way back to a campaign whose channels are gone."""

    command = "play here"
    access = Access.REFEREE | Access.MANAGER | Access.NO_REQUESTS
    given_by = GivenBy.BARE_BUTTON
    does = Does.RECORD
    scope = Scope.CHANNELS
    answered = Answered.PRIVATELY_IF_LATE


@changes(PlayHere)
async def play_here(context: CommandContext, _: PlayHere) -> Change:
    return await _claim(context, context.caller.channel)


class CampaignList(Action):
    """List this server's campaigns, and where they are played."""

    command = "campaign list"
    does = Does.LOOK
    scope = Scope.SERVER


@outside(CampaignList)
async def list_campaigns(context: ServerContext, _: CampaignList) -> Answer:
    caller = context.caller
    listed = await _listed_for(context)
    lines = [
        f"{bold(escape(campaign.name))} ({_rules_title(campaign)}): {where(caller, campaign)}" for campaign in listed
    ]
    reply = Reply("Campaigns", lines or ["There are none that you can see. /help shows how to start one."])
    here = context.record.info.id if context.record else None
    movable = [
        campaign
        for campaign in listed
        if campaign.id != here and (caller.manager or caller.member.id in campaign.referees)
    ]
    movable.sort(key=lambda campaign: bool(_visible(caller, campaign)))
    reply.buttons = [
        buttons.stateless(PlayHere, campaign.id, f"Play {campaign.name} here", listed=True)
        for campaign in movable[:_MOST_PICKS]
    ]
    reply.prompt = "Play one in this channel too"
    return Answer(reply.attach_overflow("campaigns.txt"))


class ChooseRules(Action):
    """Start a campaign under the rule set whose name has this `checksum`."""

    command = "choose rules"
    given_by = GivenBy.BARE_BUTTON
    does = Does.RECORD
    scope = Scope.SERVER | Scope.CHANNELS
    checksum: int

    @property
    def rules(self) -> str:
        for name in BOOKS:
            if crc32(name.encode()) == self.checksum:
                return name
        raise Refusal("Those rules are no longer offered. /help shows the ones that are.")


def rule_set_buttons() -> list[Button]:
    return [buttons.stateless(ChooseRules, 0, book.short_title, crc32(name.encode())) for name, book in BOOKS.items()]


@refuses_with_no_campaign
async def refuse_with_no_campaign(context: ServerContext) -> Refusal:
    missing = await no_campaign_here(context)
    if context.caller.manager:
        return buttons.RefusalWithBareButtons(
            f"{missing} To start one here, press the rules you play.", rule_set_buttons()
        )
    return Refusal(f"{missing} To start one, ask someone with Manage Server to use /help.")


async def no_campaign_here(context: ServerContext) -> str:
    """Say in plain text that this channel has no campaign, and where the caller can find the server's others."""
    if not (await context.store.servers.directory(context.server)).campaigns:
        return "There is no campaign here yet."
    seen = [campaign for campaign in await _listed_for(context) if _visible(context.caller, campaign)]
    places = "".join(
        f" {campaign.name} is in {plain(where(context.caller, campaign))}." for campaign in seen[:_MOST_NAMED]
    )
    return f"No campaign is played in this channel.{places} /campaign list shows those that you can see."


def where(caller: Caller, campaign: Listing) -> str:
    """Name the campaign's channels that the caller can see."""
    names = [
        escape(channel.name) or "any channel not used by another campaign" for channel in _visible(caller, campaign)
    ]
    return listing(names, "and") or "no channel that you can see"


async def refuse_another(context: ServerContext, action: Action, *, here: bool) -> Answer | None:
    """Refuse a new campaign that can't be started here. If the server has one already, `here` must confirm it."""
    caller, directory = context.caller, await context.store.servers.directory(context.server)
    require_manager(caller)
    await require_room(context)
    if here or not directory.campaigns:
        return None
    reply = notices.refused(
        "This server has a campaign already. To start another in this channel, press Start it here or add here:true."
    )
    further = [ButtonAction.to("Start it here", action.model_validate(action.written | {"here": True}), style="main")]
    await context.store.buttons.save_offers(directory.campaigns[0], (caller.cause, buttons.written(further)))
    reply.buttons = buttons.buttons(caller.cause, further)
    return Answer(reply, ok=False)


async def require_room(context: ServerContext) -> None:
    """Refuse a further campaign in a server that is full, or in a channel that one claims."""
    directory = await context.store.servers.directory(context.server)
    if len(directory.campaigns) >= limits.CAMPAIGNS:
        raise Refusal(f"A server has at most {limits.CAMPAIGNS} campaigns. /campaign delete makes room.")
    if record := await context.locks.look(directory.claims.get(context.caller.channel.id)):
        raise Refusal(
            f"This channel has a campaign, {record.campaign.scene.name}. To start another, go to another "
            "channel or thread and add here:true. To start over, use /campaign delete first."
        )


async def with_first_claims(context: ServerContext, change: Change) -> Change:
    """Give a new campaign this channel, and its log channel if that is free. A server's first gets all others too."""
    directory = await context.store.servers.directory(context.server)
    change.claiming = [context.caller.channel]
    if directory.claimant(change.info.log) is None:
        change.claiming.append(change.info.log)
    if not directory.campaigns:
        change.claiming.append(EVERYWHERE)
    return change


async def follow_settings(context: CommandContext, action: CampaignSettings, change: Change) -> None:
    """Add to a change the claims and releases of channels that its new settings call for."""
    directory = await context.store.servers.directory(context.info.server)
    if action.log and directory.claimant(action.log) is None and _may_take(context, directory.find(action.log)):
        change.claiming.append(action.log)
    if action.everywhere:
        _require_free(context, directory.find(EVERYWHERE), "Another campaign is played everywhere")
        change.claiming.append(EVERYWHERE)
    elif action.everywhere is False:
        _require_another_channel(directory, context.info.id, EVERYWHERE)
        change.releasing.append(EVERYWHERE)


class Membership:
    """Records which servers have the bot, and erases the data of those that removed it long enough ago."""

    def __init__(self, store: Store, locks: Locks) -> None:
        self._store = store
        self._locks = locks

    async def channel_deleted(self, server: str, channel: str) -> None:
        await self._store.servers.release(server, channel)

    async def removed(self, server: str) -> None:
        await self._store.servers.removed(server)

    async def present(self, server: str) -> None:
        await self._store.servers.stay(server)

    async def playing_without_the_bot_user(self, server: str) -> None:
        """Note a server that has the commands but not the bot's user, so its absence is not taken for removal."""
        await self._store.servers.exempt(server)

    async def review(self, is_gone: Callable[[str], bool | None]) -> None:
        """Catch up with removals and returns that the bot missed, and erase the servers that left long enough ago."""
        servers = self._store.servers
        departures = await servers.departures()
        if missed := [server for server in await servers.every() if server not in departures and is_gone(server)]:
            await servers.depart(missed)
        for server, over in departures.items():
            gone = is_gone(server)
            if gone and over:
                await self._erase(server)
            elif gone is False:
                await servers.stay(server)

    async def _erase(self, server: str) -> None:
        for campaign in (await self._store.servers.directory(server)).campaigns:
            async with self._locks.of(campaign):
                if record := await self._locks.load(campaign, keep=False):
                    await self._store.erase(record.info)
        await self._store.servers.erase(server)


async def _claim(context: CommandContext, channel: Channel) -> Change:
    """Claim a channel for the campaign. The reply is private, since players may not be able to see that channel."""
    directory = await context.store.servers.directory(context.info.server)
    if channel.problem == CANT_POST:
        raise Refusal(f"I can't use {channel.name}: {channel.problem}.")
    _require_free(context, directory.find(channel), f"Another campaign is played in {channel.name}")
    if list(directory.claims.values()).count(context.info.id) >= limits.CHANNELS:
        raise Refusal(f"A campaign has at most {limits.CHANNELS} channels. Add their category instead, or remove one.")
    claimed = context.report(events.ChannelClaimed(channel=channel.name))
    return Change(context.info, context.campaign, [claimed], private=True, unlogged=True, claiming=[channel])


def _may_take(context: CommandContext, played: int | None) -> bool:
    """Whether the caller may claim a channel from the campaign `played` there. Another's needs Manage Server."""
    return played in (None, context.info.id) or context.caller.manager


def _require_free(context: CommandContext, played: int | None, otherwise: str) -> None:
    if not _may_take(context, played):
        raise Refusal(f"{otherwise}. Its referee can give that up, or a member with Manage Server can take it over.")


def _require_another_channel(directory: Directory, campaign: int, leaving: Channel) -> None:
    if not any(owner == campaign and place != leaving.id for place, owner in directory.claims.items()):
        raise Refusal(
            "That would leave the campaign with nowhere to be played. Use /campaign channel to add one first."
        )


async def _listed_for(context: ServerContext) -> list[Listing]:
    """List the campaigns that the caller can see or referees. Manage Server also sees stranded ones."""
    caller, listings = context.caller, await context.store.servers.listings(context.server)
    await caller.learn_of(channel for campaign in listings for channel in campaign.channels)
    return [
        campaign
        for campaign in listings
        if _visible(caller, campaign)
        or caller.member.id in campaign.referees
        or (caller.manager and _stranded(caller, campaign))
    ]


def _stranded(caller: Caller, campaign: Listing) -> bool:
    """Whether a campaign has no referee, or no channel that can still be found."""
    return not campaign.referees or all(
        caller.sees and caller.sees(channel.id) is None for channel in campaign.channels
    )


def _visible(caller: Caller, campaign: Listing) -> list[Channel]:
    here = (EVERYWHERE.id, caller.channel.id, *caller.channel.parents)
    seen = [
        channel for channel in campaign.channels if channel.id in here or caller.sees is None or caller.sees(channel.id)
    ]
    return sorted(seen, key=lambda channel: channel.id == EVERYWHERE.id)


def _rules_title(campaign: Listing) -> str:
    return BOOKS[campaign.rules].short_title if campaign.rules in BOOKS else "damaged"
