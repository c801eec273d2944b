"""Kaggle checks each action against a schema, and each time checks that schema itself again.

That is most of what a light environment costs. Here each schema is checked once.
"""

import contextlib
import functools
import json
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from botdojo.play.outside.kaggle import package


@contextlib.contextmanager
def schemas_checked_once() -> Iterator[None]:
    """Only around the referee's calls: an agent that simulates must be as slow as on Kaggle."""
    utils = package.package().utils
    jsonschema = utils.jsonschema

    def validate(data: object, schema: object) -> None:
        if not _validator(jsonschema, json.dumps(schema)).is_valid(data):
            jsonschema.validate(data, schema)  # For its own words.

    utils.jsonschema = SimpleNamespace(validate=validate)
    try:
        yield
    finally:
        utils.jsonschema = jsonschema


@functools.lru_cache(maxsize=256)
def _validator(jsonschema: Any, text: str) -> Any:
    kind = jsonschema.validators.validator_for(schema := json.loads(text))
    kind.check_schema(schema)
    return kind(schema)
