"""Stored models as JSON text, and back."""

from bot.engine.events import Event
from bot.engine.journal import Entry
from bot.engine.state import Stored
from bot.engine.summary import Summarizer
from bot.store.pieces import PIECE, Pieces


def written(model: Stored) -> str:
    """Whatever is saved must load, so this fails on a model that has left its own bounds."""
    text = model.model_dump_json(exclude_defaults=True)
    if isinstance(model, Entry):
        read_entry(text)
    else:
        model.model_validate_json(text)
    return text


def read_entry(text: str) -> Entry:
    """Format 1 set no limit on an entry. A longer one than is written today is summed up as it is read."""
    if len(text) <= PIECE:
        return Entry.model_validate_json(text)
    pieces, events, fields = Pieces.of(text), list[Event](), {}
    summarizer = Summarizer(events)
    for name in pieces.members():
        if name != "events":
            fields[name] = pieces.value()
            continue
        for _ in pieces.items():
            summarizer.add(Event.model_validate(pieces.value()))
    return Entry.model_validate(fields | {"events": events})
