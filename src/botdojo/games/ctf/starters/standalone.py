"""A Capture the Flag commander that needs only Python. Run it as: standalone.py HOST PORT"""

import json
import socket
import sys
from typing import Any

IDLE = 1


def think(game: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Send every idle bot to the enemy's flag, or home with it."""
    ours, theirs = game["teams"][game["team"]], game["teams"][game["enemyTeam"]]
    flag = game["flags"][theirs["flag"]]
    commands = []
    for name in ours["members"]:
        bot = game["bots"][name]
        if bot["state"] == IDLE:
            if bot["flag"]:
                goal = ours["flagScoreLocation"]
            else:
                goal = theirs["flagSpawnLocation"] if flag["carrier"] else flag["position"]
            commands.append(("Charge", {"bot": name, "target": [goal], "description": ""}))
    return commands


def main(host: str, port: str) -> None:
    connection = socket.create_connection((host, int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    lines = connection.makefile(encoding="utf-8")

    def read() -> Any:
        return json.loads(next(lines), object_hook=lambda typed: typed.get("__value__", typed))

    def message(tag: str, kind: str, value: dict[str, Any]) -> str:
        return f"{tag}\n{json.dumps({'__class__': kind, '__value__': value})}\n"

    for tag in map(str.strip, lines):
        if tag == "<connect>":
            read()
            # With "lockstep" the game waits for our <end>, instead of for a moment of silence.
            hello = {"commanderName": "Standalone", "language": "Python", "lockstep": True}
            reply = message("<connect>", "ConnectClient", hello)
        elif tag == "<initialize>":
            _level, _game = read(), read()
            reply = "<ready>\n"
        elif tag == "<tick>":
            reply = "".join(message("<command>", *command) for command in think(read())) + "<end>\n"
        else:
            return
        connection.sendall(reply.encode())


if __name__ == "__main__":
    main(*sys.argv[1:3])
