"""A reply as a Discord message, within Discord's limits."""

from io import BytesIO
from typing import Any

import discord

from bot.engine.text import clean
from bot.present.markup import cut
from bot.present.reply import Reply
from bot.service import Form

PRESS = "sb:"
PICKER = "sb-picker"
PASTE = "sb-paste:"

_COLOURS = {"plain": 0x5865F2, "good": 0x3BA55D, "bad": 0xE69F00, "grave": 0xD83C3E}
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


def embed(reply: Reply) -> discord.Embed:
    card = discord.Embed(title=reply.heading, description=reply.body or None, colour=_COLOURS[reply.tone])
    if reply.footer:
        card.set_footer(text=cut(clean(reply.footer), 500))
    if reply.picture:
        card.set_image(url=f"attachment://{reply.picture.name}")
    return card


def message(reply: Reply) -> dict[str, Any]:
    """The arguments of any of discord.py's sends. Files can be read once, so each try needs its own."""
    parts: dict[str, Any] = {"embed": embed(reply)}
    if files := [discord.File(BytesIO(file.content), file.name) for file in (*reply.files, reply.picture) if file]:
        parts["files"] = files
    if reply.buttons:
        parts["view"] = _view(reply)
    return parts


def modal(form: Form) -> discord.ui.Modal:
    box = discord.ui.Modal(title=form.title, custom_id=f"{PASTE}{form.key}")
    text: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        style=discord.TextStyle.paragraph, custom_id="text", placeholder=form.example, max_length=form.length
    )
    box.add_item(discord.ui.Label(text=form.label, component=text))
    box.stop()
    return box


def _view(reply: Reply) -> discord.ui.View:
    """It is stopped so that discord.py keeps nothing of it: each press carries its own key."""
    view = discord.ui.View(timeout=None)
    listed = [button for button in reply.buttons if button.listed]
    if listed:
        choices = [discord.SelectOption(label=cut(button.label, 100), value=button.key) for button in listed]
        view.add_item(discord.ui.Select(custom_id=PICKER, placeholder=reply.prompt, options=choices))
    for button in reply.buttons:
        if not button.listed:
            label, style = cut(button.label, 80), _STYLES[button.style]
            view.add_item(discord.ui.Button(label=label, style=style, custom_id=f"{PRESS}{button.key}"))
    view.stop()
    return view
