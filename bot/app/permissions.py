"""Whether a command or press may go ahead: who gave it, and whether a button still applies."""

from bot.app.calls import Caller
from bot.app.context import CommandContext
from bot.app.hooks import STILL_TRUE
from bot.core import actions
from bot.core.actions import Access, Action, Does, options
from bot.core.buttons import ButtonAction, Precondition, digest, digest_of_text
from bot.core.game import Game
from bot.core.refusal import NeedsReferee, Refusal
from bot.store.documents import unstamped
from bot.store.records import CampaignInfo, Record
from bot.store.upgrades import as_known_in_format_2


class Stale(Refusal):
    """The refusal of a button whose precondition no longer holds."""


class Spent(Stale):
    """The refusal of a button that has acted already."""


def is_referee(caller: Caller, record: Record) -> bool:
    """If a campaign is so damaged that even its referees are lost, Manage Server stands in for them."""
    return record.info.is_referee(caller.member) or (record.damaged and not record.info.log.id and caller.manager)


async def admit(context: CommandContext, action: Action) -> str:
    """Refuse a command that may not go ahead, or return the cause to record with its journal entry."""
    if not context.actor.referee:
        _require_open_to_players(context, action)
    if context.pressed is None:
        return context.caller.cause
    cause = context.caller.cause if context.pressed.repeats else await _unused_cause(context, context.pressed)
    if precondition := context.pressed.precondition:
        _require_precondition(await _as_upgraded(context, precondition), context.info, context.game())
    return cause


def referee_only_part(action: Action) -> str | None:
    """Name the command, or the first option given, that only a referee may use. None if a player may use all."""
    if Access.REFEREE in action.access:
        return f"/{action.command}"
    given = action.given
    for name, option in options(type(action)).items():
        if option.about.referee and given.get(name) is not None and given[name] is not False:
            return f"the {name} option"
    return None


def require_manager(caller: Caller) -> None:
    if not caller.manager:
        raise Refusal("Only a member with Manage Server can set up this server's campaign. Ask one of them.")


def _require_precondition(precondition: Precondition, info: CampaignInfo, game: Game) -> None:
    scene = game.scene
    checks = (
        (precondition.fight in (None, scene.fight), "That fight is over."),
        (precondition.turn is None or STILL_TRUE["turn"](game, precondition.turn), "That turn is over."),
        (
            precondition.now in (None, scene.now) and (precondition.not_before or 0) <= scene.now,
            "Game time has passed since then.",
        ),
        (
            precondition.fights in (None, scene.fights),
            "There has been another fight since. /status shows who needs what.",
        ),
        (
            precondition.top in (None, info.undo_target),
            "That is no longer the latest action. /undo takes back the one that is.",
        ),
        (precondition.changed in (None, info.changed), "The campaign has changed since."),
        (_character_unchanged(precondition, game), "Something else has happened to that character since."),
        (
            precondition.due is None or STILL_TRUE["due"](game, precondition.due),
            "That is no longer due. /time show says what is.",
        ),
    )
    for holds, reason in checks:
        if not holds:
            raise Stale(f"That button no longer applies. {reason}")


def _character_unchanged(precondition: Precondition, game: Game) -> bool:
    if precondition.character is None:
        return True
    character = game.read(precondition.character[0])
    return character is not None and digest(character) == precondition.character[1]


def _require_open_to_players(context: CommandContext, action: Action) -> None:
    button = context.pressed
    if Access.MANAGER in action.access:
        if not context.caller.manager or (button and button.asker):
            raise NeedsReferee(f"/{action.command} is for a referee, or a member with Manage Server.")
    elif button and not button.asker and action.does is Does.UNDO:
        raise NeedsReferee("That button is for a referee.")
    elif (
        button
        and not button.typed
        and (button.asker or Access.REFEREES_BUTTON in action.access or referee_only_part(action))
    ):
        raise Refusal("That button is for a referee.")
    elif what := referee_only_part(action):
        raise NeedsReferee(f"Only a referee can use {what}.")


async def _as_upgraded(context: CommandContext, precondition: Precondition) -> Precondition:
    """Drop the check on a character if it is an earlier format's hash of their row, and that row is unchanged."""
    if precondition.character is None:
        return precondition
    identity, expected = precondition.character
    row = await context.store.stored_character(context.info.id, identity)
    character = context.campaign.characters.get(identity)
    if row is None or character is None:
        return precondition
    texts = (unstamped(row), as_known_in_format_2(row, character.without_secrets().stored()))
    unchanged = expected in map(digest_of_text, texts)
    return precondition.model_copy(update={"character": None}) if unchanged else precondition


async def _unused_cause(context: CommandContext, button: ButtonAction) -> str:
    """Return a new cause for a press. Refuse if the button has acted already and that has not been undone."""
    cause, latest = f"button.{button.once}", None
    while earlier := await context.store.journal.caused_by(context.info.id, cause):
        cause, latest = f"button.{button.once}.{earlier.number}", earlier
    if latest and not (
        actions.all_actions()[latest.command].does.undoable
        and await context.store.journal.taken_back(context.info.id, [latest.number])
    ):
        raise Spent(f"{latest.member.name} has seen to that already: it is entry {latest.number}.")
    return cause
