from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.errors import UserError
from botdojo.core.params import Params, param, show


class Sample(Params):
    depth: int = param(8, 4, 16)
    greed: float = param(1.0, 0.1, 10, log=True)
    hide_well: bool = True
    style: Literal["Calm", "Wild"] = "Calm"
    limit: int | None = None
    note: str = ""


def test_values_are_read_as_people_type_them():
    given = {"Depth": " 12 ", "greed": "2", "hide-well": "OFF", "style": "wild", "limit": 3}
    assert Sample.parse(given) == Sample(depth=12, greed=2, hide_well=False, style="Wild", limit=3)


@pytest.mark.parametrize(
    "bad",
    [{"depth": 17}, {"depth": 4.5}, {"greed": "nan"}, {"hide_well": "2"}, {"limit": 2**63}],
)
def test_a_value_outside_its_domain_is_refused(bad):
    with pytest.raises(UserError, match=f"{next(iter(bad))} must be"):
        Sample.parse(bad)


def test_only_bounded_numbers_switches_and_choices_can_be_tuned():
    tunable = [name for name, field in Sample.fields().items() if field.tunable]
    assert tunable == ["depth", "greed", "hide_well", "style"]


def test_a_record_holds_what_compiled_code_can_use():
    record = Sample(style="Wild").record()[0]
    assert record.dtype.names == ("depth", "greed", "hide_well", "style")
    assert record.tolist() == (8, 1.0, True, 1)


@given(st.sampled_from(list(Sample.fields().values())), st.text() | st.floats() | st.integers())
def test_whatever_is_accepted_can_be_shown_and_typed_again(field, value):
    try:
        accepted = field.convert(value)
    except UserError:
        return
    assert show(field.convert(show(accepted))) == show(accepted)


def test_a_subclass_that_changes_a_default_keeps_the_range_and_description():
    class Base(Params):
        depth: int = param(14, 6, 24, "turns to look ahead")
        traps: bool = param(True, doc="look for traps")

    class Preset(Base):
        depth: int = 8
        traps = False

    depth, traps = Preset.fields().values()
    assert (depth.default, depth.low, depth.high, depth.doc) == (8, 6, 24, "turns to look ahead")
    assert (traps.default, traps.doc, Preset().traps, Base().depth) == (
        False,
        "look for traps",
        False,
        14,
    )
