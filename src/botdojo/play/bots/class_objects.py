"""A `Bot` class as a BOT, when it is passed from Python."""

import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from botdojo.core.bot import Bot
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles

_LOADER = """import pickle
from pathlib import Path

Pickled = pickle.loads(Path(__file__).with_name("bot.pickle").read_bytes())
"""


def freeze_class(kind: type[Bot[Any, Any]]) -> Entrant:
    """The class as it is in this process, whether or not a file has it: a notebook's has none."""
    if not (isinstance(kind, type) and issubclass(kind, Bot)) or inspect.isabstract(kind):
        raise UserError(f"A BOT is text, or a subclass of botdojo.Bot with an act method: {kind!r}")
    files = {"pickled.py": _LOADER.encode(), "bot.pickle": _pickled(kind)}
    bundle = bundles.freeze({name: bundles.File(data) for name, data in files.items()})
    return Entrant(kind.__name__, python="pickled.py:Pickled", bundle=bundle)


def _pickled(kind: type) -> bytes:
    """With the code of the user's own modules, so that editing them changes no run."""
    import cloudpickle

    modules = [module for name, module in list(sys.modules.items()) if _is_users(name, module)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(kind))
    except Exception as error:
        raise UserError(
            f"{kind.__name__} cannot be sent to a process of its own: {error}"
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(name: str, module: ModuleType) -> bool:
    about = getattr(module, "__dict__", {})
    file, package = about.get("__file__") or "", name.partition(".")[0]
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return (
        file.endswith(".py")
        and about.get("__name__") == name
        and not installed
        and package not in {"botdojo", *sys.stdlib_module_names}
    )
