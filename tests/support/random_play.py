"""Seeded random commands under any rule set, sensible and otherwise."""

from bot.engine.books import BOOKS

NAMES = ("Ana", "Kai", "Doc")
_DURATIONS = ("6s", "1m", "5m", "10m", "30m", "1h", "3h", "23h", "1d", "3d", "1w")


def line(random, rules, names=(*NAMES, '"Guard 1"'), secrets=False):
    book, pick = BOOKS[rules], random.choice
    who, duration = pick(names), pick(_DURATIONS)

    def maybe(option, chance=0.25):
        return option if random.random() < chance else ""

    secret = maybe("secret:true") if secrets else ""
    medic = pick(("", "", f"medic:{pick(names)}", f"doctor:{book.hospital_doctor}"))
    force, score = maybe("force:true", 0.4), pick(book.tracked)
    damage = pick(("1", "1D", "2D", "2D+2", "3D-2", "4,3", "5D"))
    commands = {
        f"/injure who:{who} damage:{damage} {maybe('to:' + pick(book.hit_locations))} {secret}": 10,
        f"/treat who:{who} {maybe('task:' + pick(book.tasks), 0.5)} {medic} {maybe('force:true')}": 7,
        f"/surgery who:{who} {medic} {force}": 3,
        f"/rest duration:{duration} {maybe(f'who:{who}')} {force}": 4,
        f"/rest who:{who} {maybe('stop:true')}": 1,
        f"/time advance duration:{duration} {force}": 3,
        f"/time next {force}": 3,
        f"/combat round count:{random.randint(1, 4)}": 2,
        "/combat end": 2,
        f"/discharge who:{who}": 1,
        f"/condition who:{who} name:{pick(('dazed', 'fatigued', 'prone'))} {maybe(f'duration:{duration}', 0.8)}": 1,
        f"/berth enter who:{who}": 1,
        f"/berth wake who:{who} {medic}": 2,
        f"/berth reanimate who:{who} tl:13 {maybe('loss:none', 0.5)}": 1,
        f'/character adjust who:{who} stats:"{pick(("full", "full", "dead", f"{score} {random.randint(0, 6)}"))}"': 2,
        f'/character edit who:{who} stats:"{score} {random.randint(1, 15)}"': 1,
        f"/check who:{who} skill:Medical {secret}": 1,
        f"/roll dice:2D {secret}": 1,
        "/undo": 2,
    }
    target = pick([name for name in names if name != who] or [who])
    hazard = pick(
        ("fall amount:5", "fire duration:12s", "vacuum", "thin-air", "radiation amount:2Dx20", "vacuum stop:true")
    )
    commands |= {
        f"/attack who:{who} at:{target} {maybe('defense:dodge')} {secret}": 4,
        f"/combat start who:{pick(('party', who))}": 1,
        "/combat next": 2,
        f"/drug who:{who} name:{pick(list(book.drugs))} {secret}": 3,
        f"/hazard who:{who} kind:{hazard} {secret}": 2,
        f"/hazard who:{who} kind:thirst damage:1 every:{pick(('1h', '1d'))} duration:3d {secret}": 1,
    }
    if book.diseases:
        commands[f"/afflict who:{who} name:{pick(list(book.diseases))} {secret}"] = 2
    else:
        kind, ability = pick(("poison", "disease")), pick(("Str", "Con"))
        commands[f'/afflict who:{who} kind:{kind} dc:15 damage:"1d4 {ability}" {secret}'] = 2
        commands[f"/injure who:{who} damage:2 to:{ability} permanent:true"] = 1
        commands[f"/prowess who:{who} goal:graft dc:30 dm:15 stat:{ability} {medic}"] = 1
    return " ".join(random.choices(list(commands), list(commands.values()))[0].split())
