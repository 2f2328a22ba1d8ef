"""Commands and presses that only look."""

import asyncio
from typing import Any

from bot.engine import actions, forecast, names, presses
from bot.engine.books import Book
from bot.engine.commands import treatment, wounds
from bot.engine.dice import Check
from bot.engine.game import Game
from bot.engine.notation import parse_throw
from bot.engine.odds import odds
from bot.engine.refusal import Refusal
from bot.engine.registry import open_game
from bot.engine.resolve import discreetly, refuse_unused
from bot.engine.ruleset import Placement
from bot.engine.state import Character
from bot.present import chances, charts, entries, records
from bot.present.markup import escape, plain
from bot.present.reply import Attachment, Audience, Reply
from bot.service import exports, next_steps, offers, play
from bot.service.offers import Offer, Rewind
from bot.service.post import LONG_ENTRY
from bot.service.turn import Shown, Turn
from bot.store.documents import read_entry

_HISTORY_PAGE = 10
_VICTIMS_PAGE = 25


async def status(turn: Turn, action: actions.Status) -> Shown:
    game = turn.game()
    if action.who is None:
        long = len(game.campaign.characters) > LONG_ENTRY
        return await asyncio.to_thread(_party, game) if long else _party(game)
    character = names.find(game, action.who, show=False)
    return Shown(charts.chart(game, character).attach_overflow("chart.txt"), _steps(game, [character]))


async def time_show(turn: Turn, _: actions.TimeShow) -> Shown:
    game = turn.game()
    steps = _steps(game, [other for other in game.peek() if not other.npc])
    return Shown(
        charts.time_card(game),
        [offer for offer in steps if not isinstance(offer.action, actions.Treatment | presses.Reveal)],
    )


async def settings(turn: Turn, _: actions.CampaignSettings) -> Shown:
    return Shown(charts.settings_card(turn.game(), [one.name for one in turn.seat.referees], turn.seat.log.name))


async def export(turn: Turn, action: actions.CampaignExport) -> Shown:
    copy = await exports.copy(turn, action.format)
    use = (
        "/campaign import loads it on any server, or at the local table."
        if action.format == "json"
        else "It is for reading."
    )
    lines = [use, "It holds NPCs' numbers and secrets, so keep it from the players.", *copy.caveats]
    return Shown(
        Reply(f"{escape(turn.campaign.scene.name)} is exported", lines, audience=Audience.REFEREES, files=[copy.file])
    )


async def odds_of_roll(action: actions.OddsRoll) -> Reply:
    pool, target = parse_throw(action.dice, action.target)
    return chances.odds_card("to make the roll", await asyncio.to_thread(odds, Check(pool, target=target)))


async def odds_of_treatment(turn: Turn, action: actions.OddsTreat) -> Shown:
    game = turn.game()
    refuse_unused(game.book, action)
    _require_open(game, names.find(game, action.who), "The odds")
    with discreetly(game):
        patient, task, attempt = treatment.prepare(game, action)
    subject = f"for {task} on {patient.name}"
    if attempt.check is None:
        return Shown(chances.no_check_card(subject, attempt.risky))
    return Shown(chances.odds_card(subject, odds(attempt.check, attempt.grading)))


async def prognosis(turn: Turn, action: actions.Forecast) -> Shown:
    game = turn.game()
    wanted = (
        [names.find(game, action.who, show=False)] if action.who else [other for other in game.peek() if not other.npc]
    )
    if action.who:
        _require_open(game, wanted[0], "A forecast")
    patients = charts.by_urgency(game, [other for other in wanted if forecast.ailing(game, other)])
    if not patients:
        return Shown(chances.nothing_to_forecast(wanted))
    return Shown(await asyncio.to_thread(_forecast, game, patients))


async def history(turn: Turn, action: actions.History) -> Shown:
    subject = names.find(turn.game(), action.who, show=False) if action.who else None
    referee = turn.actor.referee
    found = await turn.store.history(
        turn.seat.id,
        action.before or turn.seat.last + 1,
        _HISTORY_PAGE + 1,
        about=subject.id if subject else None,
        member=None if referee else turn.actor.member.id,
    )
    page = await asyncio.to_thread(lambda: [read_entry(entry) for entry in found[:_HISTORY_PAGE]])
    titles = await asyncio.to_thread(lambda: [entries.title(entry, referee=referee) for entry in page])
    reply = records.history_card(page, titles, subject.name if subject else None)
    reply.buttons = [
        offers.details(turn.seat.id, entry.number, f"{entry.number}. {plain(title)}", listed=True)
        for entry, title in zip(page, titles, strict=True)
    ]
    who: dict[str, Any] = {"who": names.by_id(subject.id)} if subject else {}
    paging = [Offer.to("Older", actions.History(before=page[-1].number, **who))] if len(found) > _HISTORY_PAGE else []
    return Shown(reply, [*paging, Offer.to("Newest", actions.History(**who))] if action.before else paging)


async def details(turn: Turn, action: presses.Details) -> Shown:
    entry = await turn.store.entry(turn.seat.id, action.entry)
    if not (entry.public or turn.actor.referee or entry.member.id == turn.actor.member.id):
        raise Refusal("That entry is for the referees.")
    name = f"entry-{entry.number}.txt"
    return Shown(
        await asyncio.to_thread(lambda: entries.in_full(entry, referee=turn.actor.referee).attach_overflow(name))
    )


async def pick_victim(turn: Turn, action: presses.PickVictim) -> Shown:
    entry = await turn.store.entry(turn.seat.id, action.entry)
    hit, once = entry.events[0].rolls[0].hit, f"damage.{entry.number}"
    exposed = [other for other in turn.game().peek() if not other.dead and other.frozen is None]
    first = action.page * _VICTIMS_PAGE
    page = sorted(exposed, key=lambda other: other.npc)[first : first + _VICTIMS_PAGE]
    if not page:
        raise Refusal("There is nobody more to wound. /status lists everyone.")
    terms: dict[str, Any] = {"damage": hit.written} | ({"secret": True} if entry.secret else {})
    picks = [
        Offer.to(one.name, actions.Injure(who=names.by_id(one.id), **terms), listed=True, once=once) for one in page
    ]
    if len(exposed) > first + _VICTIMS_PAGE:
        picks.append(Offer.to("More names", presses.PickVictim(entry=entry.number, page=action.page + 1), once=once))
    lines = [f"Its dice land one by one, as if you had typed damage:{escape(hit.written)}"]
    return Shown(
        Reply(f"Who takes the {hit.total}?", lines, audience=Audience.REFEREES, prompt="Pick the victim"), picks
    )


async def pick_place(turn: Turn, action: presses.PickPlace) -> Shown:
    rewind = Rewind(entry=action.entry, only=action.who)
    game = open_game(await play.rewound(turn, rewind), turn.actor)
    ways = await asyncio.to_thread(wounds.placements, game, action)
    premise = turn.offer and turn.offer.premise
    picks = []
    for way in ways:
        if way.scores is None:
            label, narrowed = f"The {way.group} on {way.to[-1]}", action.model_copy(update={"settled": way.to})
            picks.append(Offer.to(label, narrowed, premise=premise))
            continue
        hit = action.hit | {"to": ",".join(way.to)}
        place = presses.Place(who=names.by_id(action.who), hit=hit, secret=bool(hit.get("secret")))
        picks.append(Offer.to(_leaves(way), place, listed=True, premise=premise, rewind=rewind, once=turn.caller.cause))
    victim = game.get(action.who)
    before = " · ".join(f"{name} {victim.scores[name]}" for name in game.book.bars)
    lines = [f"Before the wound: {before}", "You can change it until the clock moves or anything else happens to them."]
    return Shown(Reply(f"Where does {escape(victim.name)} take it?", lines, prompt="Pick what is left"), picks)


def _party(game: Game[Any]) -> Shown:
    return Shown(charts.party(game), _steps(game, [other for other in game.peek() if not other.npc]))


def _require_open(game: Game[Any], patient: Character, what: str) -> None:
    if patient.npc and not game.actor.sees_all:
        raise Refusal(f"{what} would give away {patient.name}'s figures, which only a referee sees. Ask them.")


def _leaves(way: Placement) -> str:
    return " · ".join(f"{name} {score}" for name, score in (way.scores or {}).items())


def _steps(game: Game[Any], patients: list[Character]) -> list[Offer]:
    """A private reply offers only what its reader may press."""
    if game.actor.referee:
        return [*next_steps.for_patients(game, patients), *next_steps.reveals(patients)]
    steps = next_steps.for_patients(game, [other for other in patients if not other.npc], waiting=False)
    return [offer for offer in steps if not offer.action.referee_only]


def _forecast(game: Game[Any], patients: list[Character]) -> Reply:
    # Pillow is a large import, and many bots never draw a chart.
    from bot.present import picture

    shown, book = patients[: forecast.MOST_PATIENTS], game.book
    prognoses = forecast.forecast(game, shown)
    reply = chances.forecast_card(game.scene.now, prognoses, len(patients) - len(shown), _doctor(book))
    reply.picture = Attachment("forecast.png", picture.recovery(prognoses, " + ".join(book.bars)))
    return reply


def _doctor(book: Book) -> str:
    return f"{book.medical} {book.hospital_doctor}"
