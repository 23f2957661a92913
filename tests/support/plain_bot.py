"""`plain_bot.py POWER [TURNS]`: an outside bot that starts in a blink, fires at what it sees, and may quit early."""

import json
import os
import sys

from websockets.sync.client import connect

if __name__ == "__main__":
    power, turns_left = float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else -1
    with connect(os.environ["SERVER_URL"], proxy=None) as server:
        for message in map(json.loads, server):
            if message["type"] == "ServerHandshake":
                hello = {
                    "name": os.environ.get("BOT_NAME", "Plain"),
                    "version": "1",
                    "authors": ["test"],
                    "secret": os.environ.get("SERVER_SECRET"),
                }
                hello |= {"countryCodes": [], "gameTypes": [], "isDroid": False, "sessionId": message["sessionId"]}
                if team := os.environ.get("TEAM_ID"):
                    hello |= {"teamId": int(team), "teamName": os.environ["TEAM_NAME"], "teamVersion": "1"}
                server.send(json.dumps({"type": "BotHandshake", **hello}))
            elif message["type"] == "GameStartedEventForBot" and "UNREADY" not in os.environ:
                server.send('{"type": "BotReady"}')
            elif message["type"] == "TickEventForBot":
                if (turns_left := turns_left - 1) == 0:
                    break
                seen = any(event["type"] == "ScannedBotEvent" for event in message["events"])
                server.send(json.dumps({"type": "BotIntent", "gunTurnRate": 20, "firepower": power * seen}))
            elif message["type"] == "GameEndedEventForBot":
                print(f"plain \x1b[2J scored {message['results']['totalScore']}", flush=True)
                break
