"""The paste box of /character import. Its key holds the other options, so it outlives a restart."""

from bot.engine import catalog
from bot.engine.books import Book
from bot.engine.options import Action, options
from bot.engine.state import Member
from bot.present.markup import escape
from bot.present.reply import Reply
from bot.service.calls import Answer, Form

_NAME_ROOM = 32


def ask_for(book: Book, action: Action) -> Answer:
    given = vars(action)
    player = f"{given['player'].id}:{given['player'].name[:_NAME_ROOM]}" if given["player"] else ""
    example = "Mara Voss  786A9A  Age 38\nPilot-1, Medical-2" if book.upp else "Name,Stamina,Con\nMara Voss,24,12"
    length = options(type(action))["text"].about.length
    form = Form(f"{int(given['npc'])}:{player}", "Import characters", "Paste one character or several", example, length)
    lines = ["Give file, or give text such as:", *map(escape, example.split("\n"))]
    return Answer(Reply("There is nothing to import yet", lines), ok=False, form=form)


def filled_in(key: str, text: str) -> Action:
    npc, _, player = key.partition(":")
    identity, _, name = player.partition(":")
    values: dict[str, object] = {"text": text, "npc": npc == "1"}
    return catalog.commands()["character import"].parse(
        values | ({"player": Member(id=identity, name=name)} if identity else {})
    )
