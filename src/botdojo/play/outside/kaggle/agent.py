"""A Kaggle agent as a program: `python -m botdojo.play.outside.kaggle.agent ENV AGENT`.

AGENT is a file, or the name of one of the environment's own. `protocol` has what it reads and says.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from pty import STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO
from typing import Any

from botdojo.play.outside.kaggle import package, protocol
from botdojo.play.outside.kaggle.loading import load_agent
from botdojo.play.process.forkserver import seed_shared_generators
from botdojo.play.serve import own_traceback


def main(environment: str, name: str) -> int:
    requests = os.fdopen(os.dup(STDIN_FILENO), "rb")
    replies = os.fdopen(os.dup(STDOUT_FILENO), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), STDIN_FILENO)
    os.dup2(STDERR_FILENO, STDOUT_FILENO)  # print() cannot corrupt the protocol.
    sys.stdout = sys.stderr
    package.import_for(environment)
    structify = package.package().utils.structify
    try:
        for message in map(json.loads, requests):
            if "configuration" in message:
                configuration = message["configuration"]
                seed_shared_generators(message["seed"])
                agent = _load(environment, name, configuration)
            arguments = [structify(message["observation"]), structify(configuration)]
            action = agent(*arguments[: getattr(getattr(agent, "__code__", 0), "co_argcount", 2)])
            sys.stderr.flush()
            replies.write(protocol.reply_line(action))
            replies.flush()
    except BaseException as error:
        print(own_traceback(error), file=sys.stderr, flush=True)
        return 1
    return 0


def _load(environment: str, name: str, configuration: dict[str, Any]) -> Callable[..., Any]:
    if not name.endswith(".py"):
        known = package.package().environments.get(environment)
        own: Callable[..., Any] = (known or vars(package.make(environment)))["agents"][name]
        return own
    path = Path(name).absolute()
    configuration["__raw_path__"] = str(path)
    return load_agent(path)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
