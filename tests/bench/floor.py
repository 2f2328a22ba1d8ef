"""The floor: a bare discord.py bot that makes one durable commit and one reply for each command."""

import asyncio
import os

import aiosqlite
import discord
from discord import app_commands


async def serve():
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree, lock = app_commands.CommandTree(client), asyncio.Lock()
    async with aiosqlite.connect(os.environ["SICKBAY_DB"]) as database, client:
        await database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (line)")

        @tree.command()
        async def injure(interaction: discord.Interaction, who: str, damage: str):
            async with lock:
                await database.execute("INSERT INTO log VALUES (?)", (f"{who} {damage}",))
                await database.commit()
            await interaction.response.send_message(f"{who} takes {damage}")

        await client.start(os.environ["DISCORD_TOKEN"])


def main():
    asyncio.run(serve())
