import inspect

import numba
import numpy as np
import pytest

from botdojo.core.errors import UserError
from botdojo.export.cpp.translator import Translator
from tests.export import samples


def sample_cases():
    rng, cases = np.random.default_rng(1), np.zeros(16, samples.CASE)
    cases["n"], cases["real"] = np.arange(-7, 9), rng.normal(0, 3, 16)
    for field in (cases["grid"], cases["points"]["x"], cases["points"]["y"]):
        field[:] = rng.integers(-100, 100, field.shape)
    for word in ("low", "middle", "high"):
        cases["boards"][word] = rng.integers(0, 2**64, (16, 2), np.uint64) * (
            rng.random((16, 2)) < 0.6
        )
    return cases


def test_every_part_of_the_subset_means_the_same_in_both_languages(both_ways):
    expected, found, _ = both_ways(samples.everything, sample_cases())
    assert expected["used"].min() > 50
    np.testing.assert_array_equal(found["out"], expected["out"])
    assert found.tobytes() == expected.tobytes()


def translated(module):
    translator = Translator()
    translator.function(module.work, (numba.from_dtype(samples.CASE),))
    return translator.file([], [])


def test_names_constants_loops_and_comments_are_kept(module_of):
    text = translated(
        module_of('''
        _MASK = 0x0F  # the low cells
        """Of a row."""

        @kernel
        def work(case):
            """Add up a row."""
            total = 0
            # Each cell once.
            for cell in range(4):
                total += case["grid"][0, cell] & _MASK  # no sign
            return total
        ''')
    )
    assert "// the low cells\n// Of a row.\nconstexpr i64 MASK = 0x0F;" in text
    assert (
        "// Add up a row.\n"
        "i64 work(Case& case_) {\n"
        "    i64 total = 0;\n"
        "    // Each cell once.\n"
        "    for (i64 cell : range(4)) {\n"
        "        total += case_.grid[0][cell] & MASK;  // no sign\n"
        "    }\n"
        "    return total;\n"
        "}"
    ) in text
    assert "struct Bits" in text
    assert "float_div" not in text


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("moves = [1, 2]", "Write a tuple"),
        ("space = np.zeros(4)", "local(RECORD)"),
        ("np.random.randint(3)", "below(rng, n)"),
        ('case["n"] = case["grid"].sum()', "Write a loop"),
        ('case["n"] = case["grid"][:, 0][0]', "no step"),
        ('case["n"] = case["grid"][0][::2][0]', "no step"),
        ('case["n"] = case["points"]["x"][0]', 'array[i]["field"]'),
        ('case["n"] = case["missing"]', "missing"),
        ('print(case["n"])', "Draw in `explain`"),
        ('case["n"] = plain(1)', "@kernel"),
        ('case["n"] = TABLE[1]', "TABLE is a list"),
        ('case["n"] = undefined', "undefined is not defined"),
        ('case["real"] = round(case["real"], 2)', "round"),
        ('for row in case["grid"]: pass', "range(len(...))"),
    ],
)
def test_what_is_outside_the_subset_is_refused_at_its_line(module_of, line, advice):
    module = module_of(f"""
        TABLE = [1, 2]

        def plain(n):
            return n

        @kernel
        def inner(case):
            case["used"] = 0
            {line}

        @kernel
        def work(case):
            inner(case)
    """)
    with pytest.raises(UserError) as refusal:
        translated(module)
    number = inspect.getsourcelines(module.inner.py_func)[1] + 3
    place, quoted, reason = str(refusal.value).split("\n")
    assert place == f"{module.__file__}, line {number}, cannot be exported:"
    assert quoted.strip() == line
    assert advice in reason


def test_a_32_bit_sum_keeps_its_width_so_that_it_vectorises_and_wraps_alike(module_of, both_ways):
    module = module_of("""
        @kernel
        def work(case):
            total = np.int32(case["n"])
            for step in range(9):
                total = np.int32(total + 123_456_789 * case["n"])
                case["out"][step] = total * total + (total << 20) - abs(total)
    """)
    expected, found, text = both_ways(module.work, sample_cases())
    assert "i32 total" in text
    np.testing.assert_array_equal(found["out"], expected["out"])
