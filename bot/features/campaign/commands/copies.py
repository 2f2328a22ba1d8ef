"""/campaign export, import and delete.

Nothing is erased until its copy has been delivered, or someone has pressed a button to do without one.
"""

from hashlib import sha256
from typing import Annotated
from zlib import crc32

from bot.app import buttons
from bot.app.calls import Answer, Caller, Erasure
from bot.app.context import Change, CommandContext, Founding, ServerContext, Shown
from bot.app.display import notices
from bot.app.display.markup import bold, escape, small
from bot.app.display.reply import Attachment, Audience, Button, Reply
from bot.app.hooks import changes, outside, shows
from bot.core.actions import Access, Action, Answered, Does, GivenBy, OptionInfo, Scope, Upload
from bot.core.books import BOOKS
from bot.core.buttons import ButtonAction, Precondition
from bot.core.calendar import short_stamp
from bot.core.events import Event
from bot.core.option_types import Here
from bot.core.refusal import Refusal
from bot.core.text import counted, fold
from bot.features.campaign import events, exports, outbox, restoring
from bot.features.campaign.commands import channels
from bot.features.campaign.commands.settings import new_info, usable_log
from bot.store.database import Unsaved
from bot.store.export_reader import Import
from bot.store.records import EVERYWHERE, CampaignInfo
from bot.store.sql import GRACE_DAYS
from bot.store.store import Store


class CampaignExport(Action):
    """Save the campaign as a file. Only you see it. A player can have the markdown log."""

    command = "campaign export"
    does = Does.LOOK
    scope = Scope.DAMAGED
    answered = Answered.SLOWLY
    format: Annotated[
        str, OptionInfo("json is a backup that can be loaded again. markdown is for reading.", ("json", "markdown"))
    ] = "json"


@shows(CampaignExport)
async def export(context: CommandContext, action: CampaignExport) -> Shown:
    if not context.actor.referee:
        return await _players_log(context, action)
    copy = await exports.copy(context, action.format)
    use = (
        "To load it again, on any server, use /campaign import."
        if action.format == "json"
        else "It is only for reading."
    )
    lines = [bold("Keep it from the players."), "It has your NPCs' numbers and your secrets.", "", use, *copy.caveats]
    lines.append(small("Save the file now: a private message does not last."))
    return Shown(
        Reply(
            f"{escape(context.campaign.scene.name)} is exported", lines, audience=Audience.REFEREES, files=[copy.file]
        )
    )


async def _players_log(context: CommandContext, action: CampaignExport) -> Shown:
    if context.record.damaged:
        raise Refusal("This campaign's data is damaged, so only a referee can have a copy.")
    if action.format == "json":
        text = "A backup holds the secrets, so only a referee can have one. You can have the log, with format:markdown."
        raise Refusal(text, remedy=("Get the log", {"format": "markdown"}))
    copy = await exports.copy(context, action.format)
    lines = ["It has the story and all that you can see in /history.", *copy.caveats]
    lines.append(small("Save the file now: a private message does not last."))
    return Shown(Reply(f"The log of {escape(context.campaign.scene.name)}", lines, files=[copy.file]))


class CampaignImport(Action):
    """Load an exported campaign. Needs a referee, or Manage Server where there is none."""

    command = "campaign import"
    access = Access.REFEREE | Access.NO_REQUESTS
    does = Does.COPY
    scope = Scope.CHANNELS | Scope.DAMAGED
    answered = Answered.PRIVATELY_IF_LATE
    file: Annotated[Upload, OptionInfo("A file from /campaign export.")]
    here: Here = False

    @property
    def is_server_wide(self) -> bool:
        return self.here


@outside(CampaignImport)
async def import_anew(context: ServerContext, action: CampaignImport) -> Change | Answer:
    change = await _import_as_further(context, action.file)
    if action.here or context.record is None:
        return change
    reply = notices.refused(
        f"{context.record.campaign.scene.name} is played here, and only its referees can replace it. "
        "To add the file as another campaign in this channel, press Import it here or add here:true."
    )
    if change.founding and change.founding.restoring:
        beside = f"{escape(context.record.campaign.scene.name)} is played here, and would go on in its other channels."
        reply = Reply(f"Bring back {escape(change.campaign.scene.name)} in this channel?", [beside])
    reply.buttons = [await _import_here_button(context.store, context.server, context.caller, action.file)]
    return Answer(reply, ok=False)


class ImportHere(Action):
    """Import the file that the member last uploaded as a further campaign, if it still has this `checksum`."""

    command = "import here"
    access = Access.NO_REQUESTS
    given_by = GivenBy.BARE_BUTTON
    does = Does.RECORD
    scope = Scope.SERVER | Scope.CHANNELS
    answered = Answered.PRIVATELY_IF_LATE
    checksum: int


@outside(ImportHere)
async def import_here(context: ServerContext, action: ImportHere) -> Change:
    content = await context.store.servers.upload(context.server, context.caller.member.id)
    if content is None or crc32(content) != action.checksum:
        raise Refusal(
            "I no longer have that file. It was imported, or it is over a day old, or you have sent another. "
            "Use /campaign import again."
        )
    return await _import_as_further(context, Upload(name="", size=len(content), content=content))


async def _import_as_further(context: ServerContext, file: Upload) -> Change:
    """Return the change that adds an export as a further campaign, or restores the deleted one that it copies."""
    caller = context.caller
    deleted = await restoring.open_to(context.store, context.server, caller)
    if not (caller.manager or deleted):
        raise Refusal("Only a referee can replace a campaign, and only a member with Manage Server can import another.")
    directory = await context.store.servers.directory(context.server)
    if not caller.manager and caller.channel.id in directory.claims:
        raise Refusal(restoring.TAKEN)
    await channels.require_room(context)
    imported = await exports.read(caller, file.content, file.size)
    if deletion := restoring.named(deleted, imported.campaign.scene.name):
        info = new_info(caller, deletion.info.referees, deletion.info.log)
        return restoring.restore(caller, directory, deletion, _imported(info, imported))
    if not caller.manager:
        raise Refusal(
            f"That file holds {imported.campaign.scene.name}, and no campaign of yours was deleted under that name. "
            "Importing any other needs Manage Server."
        )
    info = new_info(caller, (caller.member,), usable_log(caller.channel))
    return await channels.with_first_claims(context, _imported(info, imported))


async def _import_here_button(store: Store, server: str, caller: Caller, file: Upload) -> Button:
    await store.servers.save_upload(server, caller.member.id, file.content)
    return buttons.stateless(ImportHere, 0, "Import it here", crc32(file.content))


async def import_afresh(caller: Caller, action: CampaignImport) -> Change:
    info = new_info(caller, (caller.member,), usable_log(caller.channel))
    return _imported(info, await exports.read(caller, action.file.content, action.file.size))


@shows(CampaignImport)
async def offer_to_replace(context: CommandContext, action: CampaignImport) -> Shown:
    imported = await exports.read(context.caller, action.file.content, action.file.size)
    scene, here = imported.campaign.scene, context.campaign
    characters = "characters" if context.record.damaged else counted(len(here.characters), "character")
    copied, files, outcome = await _hand_over_a_copy(context)
    lines = [
        f"The file holds {bold(escape(scene.name))}: {BOOKS[scene.rules].title}, {short_stamp(scene.now)}, "
        f"{counted(len(imported.campaign.characters), 'character')}.",
        "",
        f"It would replace {bold(escape(here.scene.name))}, its {characters} and its history.",
        small("The referees and the log channel stay. Nothing has changed yet."),
        "",
        outcome,
    ]
    offer = ButtonAction.to(
        "Replace with no full copy" if copied is None else "Replace the campaign",
        Replace(digest=sha256(action.file.content).hexdigest(), copied=copied),
        style="danger",
        precondition=Precondition(changed=context.info.changed) if copied is None else None,
    )
    reply = Reply("Replace this campaign?", lines, tone="bad", files=files)
    await _offer_to_keep_both(context, action.file, scene.name, reply)
    return Shown(reply, [offer], action.file.content)


async def _offer_to_keep_both(context: CommandContext, file: Upload, name: str, reply: Reply) -> None:
    """Add the button that imports a file as a further campaign, or else say what that needs."""
    caller, server = context.caller, context.info.server
    directory = await context.store.servers.directory(server)
    deletion = restoring.named(await restoring.open_to(context.store, server, caller), name)
    if not (caller.manager or deletion):
        reply.lines.append("To keep both, a member with Manage Server imports the file with here:true.")
    elif caller.channel.id in directory.claims:
        reply.lines.append("To keep both, import the file in another channel or thread.")
    elif deletion and not restoring.may_play_here(caller, directory, deletion):
        reply.lines.append(f"To keep both, import the file where {escape(name)} was played.")
    else:
        reply.lines.append("To keep both, press Import it here. This channel then plays the imported one.")
        reply.buttons.append(await _import_here_button(context.store, server, caller, file))


class Replace(Action):
    """Replace the campaign with the uploaded file of this `digest`. `copied` is the last entry in the saved copy."""

    command = "replace"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    does = Does.ERASE
    scope = Scope.DAMAGED
    answered = Answered.PRIVATELY_IF_LATE
    digest: str
    copied: int | None = None


@changes(Replace)
async def replace(context: CommandContext, action: Replace) -> Change:
    content = await context.store.buttons.upload(context.info.id)
    if content is None or sha256(content).hexdigest() != action.digest:
        raise Refusal(
            "I no longer have that file: it is over a day old, or another was sent. Use /campaign import again."
        )
    _require_copied(context, action.copied, "import", "Replace with no copy")
    info = new_info(context.caller, context.info.referees or (context.caller.member,), context.info.log)
    info = info.model_copy(
        update={
            "board": context.info.board,
            "notified": context.info.notified,
            "log": info.log if info.log.id else context.caller.channel,
        }
    )
    return _imported(info, await exports.read(context.caller, content, len(content)))


class CampaignDelete(Action):
    """Erase the campaign and all its data. Needs a referee or Manage Server."""

    command = "campaign delete"
    access = Access.REFEREE | Access.MANAGER | Access.NO_REQUESTS
    does = Does.COPY
    scope = Scope.DAMAGED
    answered = Answered.PRIVATELY_IF_LATE
    confirm: Annotated[str, OptionInfo("Type the campaign's name, to show that you mean it.")]


@shows(CampaignDelete)
async def prepare_to_erase(context: CommandContext, action: CampaignDelete) -> Shown:
    name = _confirmed(context, action)
    copied, files, outcome = await _hand_over_a_copy(context)
    reply = Reply(f"{escape(name)} is not erased", [outcome, "Nothing has changed."], tone="bad", files=files)
    if copied is not None:
        return Shown(reply, then=Erase(copied=copied))
    return Shown(
        reply,
        [
            ButtonAction.to(
                "Erase with no copy", Erase(), style="danger", precondition=Precondition(changed=context.info.changed)
            )
        ],
    )


class Erase(Action):
    """Erase the campaign. `copied` is the last entry in the saved copy, or None if there is no copy."""

    command = "erase"
    access = Access.REFEREE | Access.MANAGER | Access.NO_REQUESTS
    given_by = GivenBy.BUTTON
    does = Does.ERASE
    scope = Scope.DAMAGED
    answered = Answered.PRIVATELY_IF_LATE
    copied: int | None = None


@changes(Erase)
async def answer_erased(context: CommandContext, action: Erase) -> Answer:
    server, here = context.info.server, context.caller.channel
    directory = await context.store.servers.directory(server)
    claimed = [
        place for place, owner in directory.claims.items() if owner == context.info.id and place != EVERYWHERE.id
    ]
    reply = await erase(context, action)
    if successor := await outbox.played_in(context.store, server, here):
        reply.lines += ["", *notices.now_played(successor).lines]
    return Answer(reply, erasure=Erasure(channels=tuple(dict.fromkeys((here.id, *claimed)))))


async def erase(context: CommandContext, action: CampaignDelete | Erase) -> Reply:
    copied = action.copied if isinstance(action, Erase) else None
    name = _confirmed(context, action) if isinstance(action, CampaignDelete) else context.campaign.scene.name
    _require_copied(context, copied, "delete", "Erase with no copy")
    lines = ["Its characters and history are gone. Messages in the log channel stay."]
    if copied is not None:
        lines.append("The export is the only copy, so save it now.")
    # Ruling: what Manage Server alone has deleted, only Manage Server can bring back.
    restorable = context.info.is_referee(context.caller.member)
    await context.store.delete(context.record, restorable=restorable)
    if restorable:
        lines.append(
            f"For {GRACE_DAYS} days, any of its referees can bring it back here from an export, with /campaign import."
        )
        lines.append(
            small("Its referees, channels and /notify choices are kept that long. After that, it needs Manage Server.")
        )
    else:
        lines.append("A member with Manage Server can bring it back from an export, with /campaign import.")
    return Reply(f"{escape(name)} is erased", lines)


def _imported(info: CampaignInfo, imported: Import) -> Change:
    """Return the change that creates an imported campaign. Its reply is private, since the file holds secrets."""
    scene = imported.campaign.scene
    event = Event.of(
        events.Imported(name=scene.name, rules=BOOKS[scene.rules].title, entries=imported.count), scene.now
    )
    info = info.model_copy(update={"undo_target": imported.top})
    return Change(info, imported.campaign, [event], private=True, founding=Founding(imported=imported))


def _confirmed(context: CommandContext, action: CampaignDelete) -> str:
    name = context.campaign.scene.name
    if fold(action.confirm) != fold(name):
        raise Refusal(f"To erase this campaign for good, give its name in confirm: {name}")
    return name


async def _hand_over_a_copy(context: CommandContext) -> tuple[int | None, list[Attachment], str]:
    """Send the referee an export before the campaign is erased or replaced.

    Returns the export's last entry (None unless a complete one arrived), any files that the answer must carry, and a
    sentence about the outcome.
    """
    if not context.actor.referee:
        return None, [], "A copy holds the secrets, so only a referee can have one. Ask them for /campaign export."
    try:
        copy = await exports.copy(context)
    except (exports.TooLarge, Unsaved) as refusal:
        return None, [], f"No copy could be made. {escape(refusal)}"
    lines = ["Save this file: a private message does not last.", *copy.caveats]
    reply = Reply(f"A copy of {escape(context.campaign.scene.name)}", lines, files=[copy.file])
    if context.caller.hand_over and not await context.caller.hand_over(reply):
        return None, [], "Its copy could not be delivered. Check that I may attach files here, and try again."
    files = [] if context.caller.hand_over else reply.files
    if copy.left_out:
        return None, files, f"The copy is not complete. {copy.caveats[0]}"
    return copy.last, files, "You have been sent a copy, in case you want it back."


def _require_copied(context: CommandContext, copied: int | None, command: str, label: str) -> None:
    # A damaged campaign takes no commands, so it can't have changed.
    if copied not in (None, context.info.last) and not context.record.damaged:
        raise Refusal(
            f"The campaign has changed since its copy was made, so it is kept. Use /campaign {command} again.",
            remedy=(label, {"copied": None}),
        )
