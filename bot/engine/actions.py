"""Every command. Discord's slash commands, the local table and the reference are all built from these."""

from typing import Annotated

from bot.engine import limits
from bot.engine.books import BOOKS
from bot.engine.options import About, Action, Channel, Upload
from bot.engine.state import Member

Who = Annotated[str, About("The character.", suggests="character")]
Patient = Annotated[str, About("The patient.", suggests="character")]
Several = Annotated[str, About("One or several: Ana, Kai or Guard* or party or npcs.", suggests="several", length=1000)]
MedicName = Annotated[
    str | None, About("Who treats. By default your character; for a referee, the best medic.", suggests="medic")
]
Doctor = Annotated[
    int | None, About("An unnamed doctor of this level or rank, with every kit.", least=0, most=99, referee=True)
]
Kit = Annotated[
    str | None,
    About(
        "The kit at hand, in place of the gear on the medic's sheet.",
        choices=("medical", "first-aid", "surgery", "none"),
        special=True,
    ),
]
Mend = Annotated[str | None, About("The score to mend first.", suggests="mend", special=True)]
Dm = Annotated[int, About("A further modifier on the roll.")]
CheckDm = Annotated[int, About("A further modifier on the check.", special=True)]
Take = Annotated[int | None, About("Take 10, or 20 to revive, in place of the roll.", ("10", "20"), special=True)]
Pressure = Annotated[
    str | None, About("What the medic works under.", choices=("under-fire", "rushed", "both"), special=True)
]
Specialty = Annotated[str | None, About("The medic's field, if it applies here.", suggests="specialty", special=True)]
Force = Annotated[bool, About("Accept a risk that a refusal warned of.")]
Note = Annotated[str | None, About("A note for the log.")]
Secret = Annotated[bool, About("Answer privately, and keep it out of the log.")]
Player = Annotated[Member | None, About("The member who plays the character.", referee=True)]
Npc = Annotated[bool, About("An NPC, whose numbers only referees see.", referee=True)]
CampaignName = Annotated[str | None, About("The campaign's name.", length=limits.NAME)]
DiceText = Annotated[str, About("Such as 2D, 3D-2, d20+7, D66, flux or boon.", suggests="dice")]


class CampaignStart(Action):
    """Start this server's campaign. Needs Manage Server."""

    command = "campaign start"
    undoable = False
    rules: Annotated[str, About("The rule set.", choices=tuple(BOOKS))]
    name: CampaignName = None
    log: Annotated[Channel | None, About("Where the log goes. By default this channel.")] = None
    referee: Annotated[Member | None, About("The referee. By default you.")] = None
    date: Annotated[str | None, About("The first day, as DDD-YYYY. By default 001-1105.")] = None


class CampaignSettings(Action):
    """Show the campaign's settings, or change them."""

    command = "campaign settings"
    referee_only = True
    name: CampaignName = None
    log: Annotated[Channel | None, About("Where the log goes.")] = None
    first_blood: Annotated[bool | None, About("A fight's first wound lands at random.", special=True)] = None
    stamina_overflow: Annotated[bool | None, About("Damage past Stamina costs Lifeblood.", special=True)] = None

    @property
    def only_looks(self) -> bool:
        return not self.given


class CampaignReferee(Action):
    """Add or remove a referee. Needs a referee or Manage Server."""

    command = "campaign referee"
    undoable = False
    member: Annotated[Member, About("The member.")]
    remove: Annotated[bool, About("Remove them instead.")] = False


class CampaignExport(Action):
    """Get the whole campaign as a file, privately."""

    command = "campaign export"
    referee_only = looks = slow = True
    format: Annotated[str, About("json to import elsewhere, markdown to read.", ("json", "markdown"))] = "json"


class CampaignImport(Action):
    """Load an exported campaign. Needs a referee, or Manage Server where there is none."""

    command = "campaign import"
    discreet = True
    undoable = False
    file: Annotated[Upload, About("A file from /campaign export.")]


class CampaignDelete(Action):
    """Erase the campaign and all its data. Needs a referee or Manage Server."""

    command = "campaign delete"
    discreet = True
    confirm: Annotated[str, About("The campaign's name.")]


class Board(Action):
    """Keep the triage board in this channel."""

    command = "board"
    referee_only = True
    undoable = False


class CharacterAdd(Action):
    """Add a character."""

    command = "character add"
    discreet = True
    name: Annotated[str, About("The character's name.", length=limits.NAME)]
    stats: Annotated[str, About("One line, such as 9A8777 Medical-2, Rifle-1, medical kit.", length=limits.STATS)]
    player: Player = None
    npc: Npc = False
    count: Annotated[
        int | None, About("Add this many numbered NPCs.", least=1, most=limits.CHARACTERS, referee=True)
    ] = None


class CharacterImport(Action):
    """Add characters from a Foundry, text or CSV file, or from a paste."""

    command = "character import"
    discreet = True
    file: Annotated[Upload | None, About("The file. Without one, a paste box opens.")] = None
    player: Player = None
    npc: Npc = False
    text: Annotated[str | None, About("The text itself, in place of a file.", length=4000, verbatim=True)] = None


class CharacterEdit(Action):
    """Change a sheet. Damage is kept."""

    command = "character edit"
    discreet = True
    who: Who
    stats: Annotated[
        str | None, About("Only what changes: STR 9, Medical-3. A minus removes: -medical kit.", length=limits.STATS)
    ] = None
    name: Annotated[str | None, About("A new name.", length=limits.NAME)] = None
    player: Player = None


class CharacterAdjust(Action):
    """Correct present values. It is no wound."""

    command = "character adjust"
    discreet = True
    referee_only = True
    who: Several
    stats: Annotated[str, About("Such as STR 5, DEX 7, or full, or dead.", suggests="adjustment")]


class CharacterUse(Action):
    """Pick your default character."""

    command = "character use"
    who: Annotated[str, About("One of your characters.", suggests="own")]


class CharacterRetire(Action):
    """Take a character out of the party."""

    command = "character retire"
    discreet = True
    who: Several
    fate: Annotated[str | None, About("What became of them.", suggests="fate")] = None


class Status(Action):
    """One character's chart, or the party by urgency."""

    command = "status"
    looks = True
    who: Annotated[str | None, About("The character. By default everyone.", suggests="character")] = None


class RollDice(Action):
    """Roll dice."""

    command = "roll"
    anywhere = True
    undoable = False
    dice: DiceText
    target: Annotated[str | None, About("Such as 8+ or 6-.")] = None
    note: Note = None
    secret: Secret = False


class SkillCheck(Action):
    """Roll a check from the sheet, wounds included."""

    command = "check"
    blind = True
    undoable = False
    who: Annotated[str | None, About("By default your character.", suggests="own")] = None
    skill: Annotated[str | None, About("The skill.", suggests="skill", length=limits.NAME)] = None
    stat: Annotated[str | None, About("The characteristic, ability or save.", suggests="stat")] = None
    target: Annotated[str | None, About("Such as 8+, or a DC.")] = None
    dm: Dm = 0
    edge: Annotated[str | None, About("Roll 3D and keep two.", choices=("boon", "bane"), special=True)] = None
    note: Note = None
    secret: Secret = False
    untrained: Annotated[bool, About("The skill is not on the sheet, and is spelt as I mean it.")] = False


class Injure(Action):
    """Wound one character or several."""

    command = "injure"
    referee_only = True
    who: Several
    damage: Annotated[str, About("Dice (3D+1), a number (7), or faces rolled at the table (4,3,6).", suggests="dice")]
    to: Annotated[str | None, About("The score that takes it.", suggests="location")] = None
    armor: Annotated[int | None, About("Armor, in place of the sheet's.", least=0, special=True)] = None
    critical: Annotated[bool, About("Double it and ignore armor.", special=True)] = False
    effect: Annotated[int, About("The attack's Effect.", special=True)] = 0
    permanent: Annotated[bool, About("Ability damage that rest won't heal.", special=True)] = False
    note: Note = None
    secret: Secret = False


class Condition(Action):
    """Give a condition, or remove one."""

    command = "condition"
    referee_only = blind = True
    who: Several
    name: Annotated[str, About("dazed, stunned, fatigued, or any label.", suggests="condition", length=40)]
    duration: Annotated[str | None, About("How long. By default until removed.", suggests="duration")] = None
    remove: Annotated[bool, About("Remove it instead.")] = False
    secret: Secret = False


class Afflict(Action):
    """Expose a character to a poison or disease."""

    command = "afflict"
    referee_only = special = True
    who: Who
    kind: Annotated[str, About("Which of the two.", choices=("poison", "disease"))]
    dc: Annotated[int, About("The DC of its Fort saves.", least=1)]
    damage: Annotated[str, About("Dice and an ability, such as 1d6 Str.")]
    secondary: Annotated[str | None, About("A poison's second damage. By default the same.")] = None
    interval: Annotated[
        str | None, About("Time between saves. By default 1 minute, or 1 day for a disease.", suggests="duration")
    ] = None
    name: Annotated[str | None, About("What it is called.", length=limits.NAME)] = None
    secret: Secret = False


class Treatment(Action):
    """The options that every kind of treatment shares."""

    blind = True
    who: Patient
    medic: MedicName = None
    kit: Kit = None
    stat: Mend = None
    dm: CheckDm = 0
    take: Take = None
    pressure: Pressure = None
    specialty: Specialty = None
    doctor: Doctor = None


class Treat(Treatment):
    """Give first aid or care."""

    command = "treat"
    task: Annotated[str | None, About("What to do. By default the most urgent.", suggests="task")] = None
    force: Force = False
    secret: Secret = False


class Surgery(Treatment):
    """Operate. In Classic, admit to hospital."""

    command = "surgery"
    force: Force = False
    secret: Secret = False


class Prowess(Treatment):
    """Attempt an outstanding feat of medicine."""

    command = "prowess"
    referee_only = special = True
    goal: Annotated[str, About("What is attempted.")]
    dc: Annotated[int, About("The DC, 30 or more.", least=1)]
    duration: Annotated[str | None, About("How long. By default a surgery's time.", suggests="duration")] = None


class Discharge(Action):
    """End a stay or care. A referee can also cancel a procedure."""

    command = "discharge"
    blind = True
    who: Patient


class Rest(Action):
    """Rest for a time, or until told otherwise."""

    command = "rest"
    slow = True
    duration: Annotated[str | None, About("How long. Without it, a standing order.", suggests="duration")] = None
    who: Annotated[
        str | None, About("By default your character; for a referee, everyone.", suggests="several", length=1000)
    ] = None
    stop: Annotated[bool, About("End the standing order.")] = False
    force: Force = False


class CombatRound(Action):
    """Move the clock by rounds. The fight stays open."""

    command = "combat round"
    referee_only = slow = True
    count: Annotated[int, About("How many. By default 1.", least=1, most=limits.ROUNDS)] = 1


class CombatEnd(Action):
    """End the fight."""

    command = "combat end"
    referee_only = True


class TimeShow(Action):
    """The date, and what is due."""

    command = "time show"
    looks = True


class TimeAdvance(Action):
    """Let time pass. Only those told to rest are resting."""

    command = "time advance"
    referee_only = slow = True
    duration: Annotated[str, About("Such as 30m, 3d or 1d 12h.", suggests="duration")]
    force: Force = False


class TimeNext(Action):
    """Go to the next thing due."""

    command = "time next"
    referee_only = slow = True
    force: Force = False


class BerthEnter(Action):
    """Freeze a character, living or dead."""

    command = "berth enter"
    referee_only = True
    who: Who


class BerthWake(Action):
    """Thaw a character. The living roll to survive."""

    command = "berth wake"
    referee_only = blind = True
    who: Who
    medic: Annotated[str | None, About("Who attends. By default nobody.", suggests="medic")] = None
    doctor: Doctor = None
    dm: Dm = 0
    take: Take = None
    specialty: Specialty = None


class BerthReanimate(Action):
    """Bring back someone dead in a berth."""

    command = "berth reanimate"
    referee_only = True
    who: Who
    tl: Annotated[int, About("The world's tech level.", least=0, most=99)]
    loss: Annotated[str | None, About("If frozen late: none, or such as INT 2, EDU 1, Pilot 1.")] = None
    note: Annotated[str | None, About("A note for the log, such as the price.")] = None


class OddsTreat(Treat):
    """The exact chances of a treatment or surgery."""

    command = "odds treat"
    looks = True
    task: Annotated[str | None, About("A task of /treat, or surgery.", suggests="task or surgery")] = None


class OddsRoll(Action):
    """The exact chance of a roll."""

    command = "odds roll"
    anywhere = True
    looks = slow = True
    dice: DiceText
    target: Annotated[str, About("Such as 8+ or 6-.")]


class Forecast(Action):
    """When the wounded will be fit again, by each route open to them."""

    command = "forecast"
    looks = slow = True
    who: Annotated[str | None, About("The patient. By default the party's wounded.", suggests="character")] = None


class Undo(Action):
    """Take back the latest action, clock and timers too."""

    command = "undo"
    referee_only = True
    undoable = False


class History(Action):
    """Past entries, newest first."""

    command = "history"
    looks = slow = True
    who: Annotated[str | None, About("Only entries about this character.", suggests="character")] = None
    before: Annotated[int | None, About("Start below this entry number.", least=1, most=2**31)] = None


class Help(Action):
    """How to play under this campaign's rules."""

    command = "help"
    anywhere = True
    looks = True
    topic: Annotated[str | None, About("What to explain.", suggests="topic")] = None


GROUPS = {
    "campaign": "Start, set up, export or erase the campaign.",
    "character": "Add and change characters.",
    "combat": "Rounds, and the end of a fight.",
    "time": "The game clock.",
    "berth": "Low berths.",
    "odds": "Exact chances.",
}
COMMANDS: dict[str, type[Action]] = {
    action.command: action
    for action in list(globals().values())
    if isinstance(action, type) and issubclass(action, Action) and "command" in vars(action)
}
