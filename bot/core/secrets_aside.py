"""Playing on the players' view, and putting the secrets back afterwards."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from bot.core import care, shared_events, view
from bot.core.game import Game
from bot.core.state import Character


@contextmanager
def hidden(game: Game, holders: Iterable[int]) -> Iterator[None]:
    """Hide these characters' secrets inside the block, and put them back afterwards."""
    truth = {character.id: character for character in map(game.read, holders) if character and character.has_secrets}
    for character in truth.values():
        game.swap(character.without_secrets())
    yield
    if truth:
        put_back(game, truth, follow=truth)


def put_back(game: Game, truth: Mapping[int, Character], follow: Iterable[int] | None = None) -> None:
    """Restore the secrets in `truth`. A secret treatment that an open one has displaced is secretly called off."""
    touched = list(filter(game.touched, [character.id for character in game.characters] if follow is None else follow))
    for original in truth.values():
        if not (original.has_secrets and (character := game.read(original.id))):
            continue
        game.swap(view.with_secrets(character, original) if character.id in touched else original)
        with game.secretly():
            if (earlier := original.procedure) and earlier.is_secret and character.procedure not in (None, earlier):
                game.report(shared_events.Cancelled(task=earlier.called), game.edit(character.id))
            if original.care and original.care.is_secret and character.care not in (None, original.care):
                game.report(shared_events.CareEnded(), game.edit(character.id))
    for work in game.postponed or ():
        work()
    for identity in touched:
        care.follow_up(game, game.edit(identity))
