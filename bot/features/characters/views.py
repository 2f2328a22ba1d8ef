"""How things stand: one character's card, the party by urgency, and what falls due next."""

import re
from collections.abc import Iterable
from itertools import groupby, islice
from operator import itemgetter

from bot.app.display.entries import condition_words
from bot.app.display.markup import bold, escape, number, section, small, width
from bot.app.display.phrases import REMARKS, TIMERS, fill
from bot.app.display.reply import BODY, Audience, Reply, fit
from bot.app.follow_ups import FollowUp, Stage, concerned, follows
from bot.core import care, money, names, view
from bot.core.calendar import date, short_stamp, span, time_of_day, weekday
from bot.core.events import Timer
from bot.core.game import Game
from bot.core.state import Character
from bot.core.text import listing, split_number
from bot.features.characters import sheet_lines
from bot.features.combat.rules import hits, order, weapons
from bot.features.medicine.rules import effects, triage
from bot.features.medicine.rules.triage import Urgency
from bot.features.recovery import views as recovery_views
from bot.features.time.rules import clock

_MOST_DUE = 3
_MOST_TURNS = 12
_STATE_IN_A_TITLE = 40
_ICONS = {Urgency.DYING: "🔴", Urgency.HURT: "🟡", Urgency.WELL: "🟢", Urgency.FROZEN: "🧊"}


def card(game: Game, character: Character) -> Reply:
    """One character on one screen. Long lists are cut short, and long notes are left out."""
    return _character(game, character, whole=False)


def chart(game: Game, character: Character) -> Reply:
    """All that is known of one character, in lines that also suit a text file."""
    return _character(game, character, whole=True)


def notes_card(game: Game, character: Character) -> Reply:
    if not may_see_figures(game, character):
        return card(game, character)
    lines = sheet_lines.notes(character) or ["There are no notes."]
    return Reply(escape(character.name), lines, audience=_audience(game))


def turns(game: Game) -> list[str]:
    """Show the round and its order, starting from the acting fighter if it is long. Skip those who can't act."""
    present = game.scene.order
    if present is None:
        return []
    if present.acting is None:
        return [f"Round {present.round}. Everyone acts at once."]
    ranked = order.in_order(game)
    start = (
        next((place for place, fighter in enumerate(ranked) if fighter.id == present.acting), 0)
        if len(ranked) > _MOST_TURNS
        else 0
    )
    ranked = [
        fighter
        for fighter in (*ranked[start:], *ranked[:start])
        if fighter.id == present.acting or not order.is_unseen_ambusher(present, fighter)
    ]
    able = (fighter for fighter in ranked if fighter.id == present.acting or not order.cannot_act(game, fighter))
    shown = list(islice(able, _MOST_TURNS))
    words = [
        bold(f"▶\xa0{unbroken(fighter.name)}") if fighter.id == present.acting else unbroken(fighter.name)
        for fighter in shown
    ]
    return [f"Round {present.round}: {' · '.join(words)}" + (" …" if next(able, None) else "")]


def unbroken(name: str) -> str:
    """Escape a name, and stop a phone from wrapping one such as Guard 2 before its number."""
    return re.sub(r" (?=\d+$)", "\xa0", escape(name)) if " " in name else escape(name)


def waiting_hits(game: Game, most: int) -> list[str]:
    """The hits that a referee has yet to settle, oldest first."""
    waiting, lines = hits.waiting(game), []
    for hit in waiting[:most]:
        attacker, victims = game.read(hit.by), [escape(victim.name) for victim in hits.victims(game, hit)]
        whom = listing(victims, "and") if len(victims) < 4 else f"{len(victims)} targets"
        who = escape(attacker.name) if attacker else "Someone"
        lines.append(f"⏳ {who}'s {'secret hit' if hit.secret else 'hit'} on {whom} waits for the referee")
    return [*lines, f"⏳ … and {len(waiting) - most} more"] if len(waiting) > most else lines


def party(game: Game, *, on_board: bool = False) -> Reply:
    """List player characters and then NPCs, each by urgency. What is due is shown however long the list is."""
    everyone = names.visible(game)
    rows: dict[bool, list[tuple[object, str]]] = {False: [], True: []}
    for squad in squads(game, everyone):
        character, conditions = squad[0], game.conditions(squad[0])
        rank = triage.urgency(game, character, conditions)
        rows[character.npc].append((rank, _row(game, character, rank[0], conditions, squad_name(squad))))
    players, npcs = ([row for _, row in sorted(rows[npc], key=itemgetter(0))] for npc in (False, True))
    lines = [*players, *section("NPCs", npcs)]
    coming = due(game, everyone, 5, brief=True)
    heading = [
        small(today(game) + (" · in a fight" if game.scene.fight else "")),
        *recovery_views.on_the_board(game),
        *turns(game),
        *waiting_hits(game, 5),
        "",
    ]
    lines = lines or ["Nobody yet. Add a character with /character add."]
    reply = Reply(f"{'Triage: ' if on_board else ''}{escape(game.scene.name)}", audience=_audience(game))
    room = BODY - sum(width(line) + 1 for line in (*heading, *coming))
    kept, cut = fit(lines, room, "… and more. /status lists everyone.")
    reply.lines = [*heading, *(kept if on_board else lines), *coming]
    if cut and not on_board:
        reply.lines = [*heading[:-1], *coming, "", *lines]
    return reply.attach_overflow("party.txt")


def squads(game: Game, characters: Iterable[Character]) -> list[list[Character]]:
    """Group the NPCs of one name who are unhurt, as far as the reader knows. Everyone else stands alone."""
    groups: dict[object, list[Character]] = {}
    for character in characters:
        stem, number = split_number(character.name)
        numbered = character.npc and number
        readable = may_see_figures(game, character)
        if numbered and not (game.conditions(character) or (readable and any(map(character.damage, character.scores)))):
            alike: object = (stem, character.known, readable and tuple(character.scores.items()))
        else:
            alike = character.id
        groups.setdefault(alike, []).append(character)
    return list(groups.values())


def squad_name(squad: list[Character]) -> str:
    """Rat 1 to 3, 5."""
    if len(squad) == 1:
        return squad[0].name
    numbers = sorted(split_number(character.name)[1] for character in squad)
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    listed = (f"{run[0]} to {run[-1]}" if run[2:] else ", ".join(map(str, run)) for run in runs)
    return f"{split_number(squad[0].name)[0]} {', '.join(listed)}"


def time_card(game: Game) -> Reply:
    lines = ["A fight is going on. To finish it, use /combat end.", *turns(game)] if game.scene.fight else []
    lines += due(game, names.visible(game), 15) or [
        "Nothing is due: no treatment, drug or illness is waiting on the clock."
    ]
    return Reply(f"Game date and time: {today(game)}", lines, audience=_audience(game))


def today(game: Game) -> str:
    return f"{weekday(game.scene.now)} {short_stamp(game.scene.now)}"


def due(
    game: Game, characters: Iterable[Character], most: int, *, secrets: bool = True, brief: bool = False
) -> list[str]:
    """List what happens next, and when. A `brief` list has only each character's next timer, and awaited ones."""
    now = game.scene.now
    coming = [
        (timer, character)
        for character in characters
        if may_see_figures(game, character)
        for place, timer in enumerate(_timers(game, character, secrets=secrets))
        if timer.awaited or place == 0 or not brief
    ]
    lines = []
    alike: dict[tuple[int, str | None, bool], list[str]] = {}
    for timer, character in sorted(coming, key=lambda pair: pair[0].at)[:most]:
        alike.setdefault((timer.at, fill(TIMERS[timer.kind], timer.facts), timer.secret), []).append(
            escape(character.name)
        )
    for (at, what, secret), (first, *others) in alike.items():
        when = time_of_day(at).removesuffix(":00") if date(at) == date(now) else short_stamp(at)
        likewise = f". The same for {listing(dict.fromkeys(others), 'and')}" if set(others) - {first} else ""
        lines.append(f"{first} {what} {span(at - now, 2)} ({when}{', secret' if secret else ''}){likewise}")
    more = [f"… and {len(coming) - most} more"] if len(coming) > most else []
    return ["", bold("Next"), *lines, *more] if lines else []


def warnings(game: Game, characters: Iterable[Character], most: int) -> list[str]:
    remarks = [
        (patient, remark)
        for patient in characters
        if may_see_figures(game, patient)
        for remark in triage.worsening(game, patient)
    ]
    return [
        f"⚠️ {escape(character.name)}: {fill(REMARKS[remark.kind], remark.facts)}"
        for character, remark in remarks[:most]
    ]


@follows(Stage.WARNINGS)
def warn_of_danger(follow_up: FollowUp) -> None:
    """Add warnings only for the characters whom this entry changed, so that they are not on every reply."""
    events = follow_up.entry.events
    affected = {event.who.id for event in events if event.who and (event.changes or event.gained or event.lost)}
    cast = [character for character in follow_up.cast if character.id in affected]
    follow_up.reply.lines += warnings(follow_up.game, cast, _MOST_DUE)


@follows(Stage.WHAT_IS_DUE)
def list_what_is_due(follow_up: FollowUp) -> None:
    follow_up.reply.lines += due(follow_up.game, follow_up.cast, _MOST_DUE, brief=True)
    if follow_up.note:
        whole = follow_up.whole_game
        npcs = [character for character in concerned(whole, follow_up.action, follow_up.entry) if character.npc]
        follow_up.note.lines += due(whole, npcs, _MOST_DUE, brief=True)


def _character(game: Game, character: Character, *, whole: bool) -> Reply:
    conditions = game.conditions(character)
    rank = triage.urgency(game, character, conditions)[0]
    title, lines = f"{_icon(game, character, rank)} {escape(character.name)}", []
    if len(state := _state(game, character, rank, conditions)) > _STATE_IN_A_TITLE:
        lines.append(bold(state))
    elif state:
        title += f" · {state}"
    if not may_see_figures(game, character):
        return Reply(title, [*lines, "Only a referee sees an NPC's figures."], today(game))
    lines += [] if character.known else ["The players have not met this NPC, and can't name it."]
    lines += sheet_lines.scores(game, character, in_columns=not whole)
    lines += [*_remarks(game, character), *_modifiers(character), *_in_a_fight(game, character)]
    lines += [] if character.purse is None else [f"Purse: {money.written(character.purse)}"]
    lines += [f"Owes {money.written(character.owed)}: see /bill."] if character.owed else []
    if secrets := view.secrets(character):
        lines.append(f"Secret from the players: {escape(', '.join(secrets))}.")
    lines += due(game, [character], 5)
    lines += ["", *sheet_lines.lists(game, character, whole=whole)]
    lines += sheet_lines.notes(character) if whole or not sheet_lines.has_long_notes(character) else []
    player = sheet_lines.player(character)
    if whole:
        return Reply(title, [*lines, escape(player)], today(game), audience=_audience(game))
    return Reply(title, lines, f"{player} · {today(game)}", audience=_audience(game))


def _timers(game: Game, character: Character, *, secrets: bool) -> list[Timer]:
    return [timer for timer in clock.timers(game, character) if not timer.idle and (secrets or not timer.secret)]


def may_see_figures(game: Game, character: Character) -> bool:
    return game.actor.sees_all or not character.npc


def _audience(game: Game) -> Audience:
    return Audience.REFEREES if game.actor.sees_all else Audience.CALLER


def _icon(game: Game, character: Character, rank: Urgency) -> str:
    if character.dead and character.frozen is None:
        return "💀"
    return "⚪" if rank is Urgency.WELL and not may_see_figures(game, character) else _ICONS.get(rank, "🟠")


def _state(game: Game, character: Character, rank: Urgency, conditions: list[str]) -> str:
    """The conditions, or else the word for what the icon shows."""
    if conditions or not may_see_figures(game, character):
        return condition_words(conditions)
    if any(_is_down(character, name) for name in character.scores):
        return "hurt"
    return "unhurt" if rank is Urgency.WELL else "needs care"


def _row(game: Game, character: Character, rank: Urgency, conditions: list[str], name: str) -> str:
    parts = (_state(game, character, rank, conditions), "" if character.known else "not met")
    row = " · ".join(filter(None, (f"{_icon(game, character, rank)} {bold(escape(name))}", *parts)))
    if character.dead or not may_see_figures(game, character):
        return row
    shown = [name for name in character.scores if name in game.book_for(character).bars or character.damage(name)]
    scores = {f"{name} {_score(character, name)}": _is_down(character, name) for name in shown}
    line = " · ".join(bold(score) if down else score for score, down in scores.items())
    return f"{row}\n{line if any(scores.values()) else small(line)}"


def _is_down(character: Character, name: str) -> bool:
    return character.shown[name] < character.sheet.scores[name]


def _score(character: Character, name: str) -> str:
    return f"{number(character.shown[name])}/{character.sheet.scores[name]}"


def _modifiers(character: Character) -> list[str]:
    given = [
        f"{escape(condition.name)} {'+' if condition.dm > 0 else ''}{number(condition.dm)}"
        + (" (secret)" if condition.secret else "")
        for condition in character.conditions
        if condition.dm
    ]
    return [f"On their rolls: {', '.join(given)}."] if given else []


def _in_a_fight(game: Game, character: Character) -> list[str]:
    """Standing orders, and the rounds left in each magazine that is not full."""
    stance = character.stance
    defense = {"both": "dodge or parry"}.get(stance.defense, stance.defense)
    orders = [
        escape(word) for word in (stance.weapon, stance.mode, defense, stance.side and f"side {stance.side}") if word
    ]
    rounds = [
        f"{escape(weapon.name)} {weapons.rounds_left(game, character, weapon)}/{size}"
        for weapon in character.sheet.weapons
        if weapon.name in character.fired and (size := weapons.magazine(game, character, weapon))
    ]
    return [
        f"{heading}: {', '.join(items)}." for heading, items in (("Stance", orders), ("Rounds left", rounds)) if items
    ]


def _remarks(game: Game, character: Character) -> list[str]:
    if character.dead:
        since = game.time(character) - (character.died or 0)
        return [f"Dead for {span(since, 2)}, not counting time frozen. /help topic:death says what can be done."]
    # Advice on treatment is no use until they are out of the berth.
    of_wounds = [] if character.frozen is not None else game.rules_for(character).remarks(game, character)
    remarks = [*of_wounds, *effects.remarks(character)]
    lines = [fill(REMARKS[remark.kind], remark.facts) or "" for remark in remarks]
    if character.in_a_berth:
        lines.append("In a low berth, nothing changes and nobody can treat them. /berth wake wakes them.")
    if character.care:
        lines.append(f"Medic: {escape(game.ref(character.care.orders.medic).name)}.")
    elif care.at_rest(game, character):
        lines.append("At rest.")
    tended = game.patients(character)
    return [*lines, f"Tending {escape(', '.join(patient.name for patient in tended[:10]))}."] if tended else lines
