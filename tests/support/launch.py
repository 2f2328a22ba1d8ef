"""Start a bot with Discord's addresses pointed at the stand-in: `python -m tests.support.launch PORT MODULE ARGS`."""

import importlib
import sys

import discord.gateway
import discord.http
import yarl

if __name__ == "__main__":
    port, module, *sys.argv[1:] = sys.argv[1:]
    discord.http.Route.BASE = f"http://127.0.0.1:{int(port)}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{int(port)}/gateway")
    importlib.import_module(module).main()
