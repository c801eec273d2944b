"""Random kernels give the same numbers in Numba and in C++, with no undefined behaviour.

`BOTDOJO_KERNEL_SEEDS=200` tries more of them.
"""

import os
import random

import numpy as np
import pytest

SEEDS = range(int(os.environ.get("BOTDOJO_KERNEL_SEEDS", "2")))
SIGNED, UNSIGNED = ["int8", "int16", "int32", "int64"], ["uint8", "uint16", "uint32", "uint64"]
WHOLE, REAL = [*SIGNED, *UNSIGNED, "bool"], ["float32", "float64"]
LITERALS = [0, 1, 2, 3, 7, 9, 31, 255, -1, -2, -5, 1000, 2**31 - 1, 2**31, 2**40 + 1, -(2**33)]
RESULTS = 40
CASE = np.dtype(
    [(kind, kind, () if kind == "bool" else 3) for kind in WHOLE + REAL]
    + [("whole", "i8", RESULTS), ("real", "f8", RESULTS)],
    align=True,
)
HELPERS = """
BIG, SMALL, HALF = np.uint64(0x9E3779B97F4A7C15), np.int8(-7), np.float32(0.5)

@kernel
def bump(case):
    case["int16"][0] += 3
    case["uint8"][1] ^= 5
    return case["int16"][0]

@kernel
def pair(one, other):
    if one < other:
        return other, 1
    return 0, one
"""


class Writer:
    """Writes Python whose meaning Numba defines: no shift by 64, no float too big for an int."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.loops = []

    def field(self, kinds):
        kind, index = self.pick(kinds), self.pick([0, 1, 2, -1, -3, "a % 3 - 3"])
        return f'case["{kind}"]' + f"[{index}]" * (kind != "bool")

    def signed(self, depth):
        return f"np.{self.pick(SIGNED)}({self.whole(depth)})"

    def whole(self, depth):
        if depth <= 0:
            names = ["a", "b", "u", "BIG", "SMALL", "bump(case)", *self.loops]
            leaves = [self.field(WHOLE)] * 3 + [f"({self.pick(LITERALS)})", self.pick(names)]
            return self.pick(leaves)
        one, other = self.whole(depth - 1), self.whole(self.random.randrange(depth))
        narrow = f"np.{self.pick(SIGNED + UNSIGNED[:3])}({one})"
        return self.pick(
            [
                lambda: f"({one} {self.pick(['+', '-', '*'])} {self.field(WHOLE)})",
                lambda: f"({self.field(WHOLE)} {self.pick(['+', '-', '*', '//', '%'])} {one})",
                lambda: f"({one} {self.pick(['&', '|', '^', '//', '%'])} {other})",
                lambda: f"({narrow} {self.pick(['<<', '>>'])} ({other} & {self.pick([7, 63])}))",
                lambda: f"({one} >> {self.pick([0, 1, 5, 31, 32, 63])})",
                lambda: f"({self.field(WHOLE)} << {self.pick([0, 1, 5, 24, 31, 32, 63])})",
                lambda: f"({self.pick(['-', '~'])}{self.pick([narrow, self.field(WHOLE)])})",
                lambda: f"{self.pick(['abs', 'int', 'popcount'])}({narrow})",
                lambda: f"lowest_bit({one} | 256)",
                lambda: f"np.{self.pick(SIGNED + UNSIGNED)}({one})",
                lambda: f"{self.pick(['min', 'max'])}({narrow}, {self.signed(0)})",
                lambda: f"({narrow} {self.pick(['and', 'or'])} {self.signed(0)})",
                lambda: f"({narrow} if {self.test(depth - 1)} else {self.signed(0)})",
                lambda: self.test(depth - 1),
                lambda: f"np.int8({one}) ** {self.pick([2, 3, '(a % 5)'])}",
                lambda: (
                    f"{self.pick(['int', 'round', 'math.floor', 'math.ceil'])}"
                    f"(min(1e9, max(-1e9, {self.real(depth - 1)})))"
                ),
            ]
        )()

    def number(self, depth):
        return self.pick([self.whole, self.real])(depth)

    def real(self, depth):
        if depth <= 0:
            return self.pick([self.field(REAL)] * 3 + ["x", "HALF", "0.1", "(-2.5)"])
        one, other = self.real(depth - 1), self.number(self.random.randrange(depth))
        return self.pick(
            [
                lambda: f"({one} {self.pick(['+', '-', '*', '/', '//', '%'])} {other})",
                lambda: f"({other} {self.pick(['+', '-', '*', '/'])} {one})",
                lambda: f"({self.field(WHOLE)} / {self.whole(depth - 1)})",
                lambda: f"{self.pick(['min', 'max'])}({other}, {self.number(0)}, {one})",
                lambda: f"{self.pick(['abs', '-', 'math.sqrt', 'float', 'np.float32'])}({one})",
                lambda: f"np.{self.pick(REAL)}({self.whole(depth - 1)})",
                lambda: f"({other} {self.pick(['and', 'or'])} {one})",
                lambda: f"({other} if {self.test(depth - 1)} else {one})",
                lambda: f"({one}) ** {self.pick([2, 3, '(a % 7)'])}",
                lambda: f"(abs({one}) + HALF) ** {self.pick([-2, '(a % 7 - 3)'])}",
            ]
        )()

    def test(self, depth):
        def sign():
            return self.pick(["<", "<=", "==", "!=", ">", ">="])

        one, other = self.number(depth), self.pick([self.field(WHOLE + REAL), self.whole(0)])
        return self.pick(
            [
                f"({one} {sign()} {other})",
                f"({self.whole(depth)} {sign()} {self.field(WHOLE)})",
                f"({other} {sign()} {one} {sign()} {self.field(WHOLE)})",
                f"(not ({one} and {other}))",
                f"bool({one})",
            ]
        )

    def statement(self, depth):
        update = self.pick(["+", "-", "*", "//", "%", "&", "|", "^"])
        kind = self.random.randrange(11 if depth else 8)
        if kind < 8:
            return [
                [
                    f"a = {self.signed(2)}",
                    f"b {update}= {self.whole(1)}",
                    f"u = np.{self.pick(UNSIGNED)}({self.whole(1)})",
                    f"x {self.pick(['', '+', '*', '/'])}= {self.number(1)}",
                    f"{self.field(WHOLE)} {self.pick(['', update])}= {self.whole(1)}",
                    f"{self.field(REAL)} {self.pick(['', '+', '*', '/'])}= {self.number(1)}",
                    f"a, {self.field(WHOLE)}, b = {self.signed(1)}, {self.whole(1)}, a + 1",
                    f"a, b = pair({self.signed(0)}, {self.signed(0)})",
                ][kind]
            ]
        if kind < 10:
            return [f"if {self.test(1)}:", *self.block(depth - 1), "else:", *self.block(depth - 1)]
        limits = self.pick(["3", "a % 4", "5, b % 4, -2", "-2, 3"])
        self.loops.append(name := f"i{depth}")
        body = self.block(depth - 1)
        leave = f"    if {self.test(0)}: {self.pick(['break', 'continue'])}"
        self.loops.pop()
        return [f"for {name} in range({limits}):", leave, *body]

    def block(self, depth):
        return [f"    {line}" for _ in range(2) for line in self.statement(depth)]

    def kernel(self):
        lines = ["a, b, u, x = 1, -4, np.uint8(200), 0.5"]
        for result in range(RESULTS):
            lines += self.statement(2) if result % 4 == 0 else []
            lines.append(f'case["whole"][{result}] = {self.whole(self.pick([1, 2, 3]))}')
            lines.append(f'case["real"][{result}] = {self.real(self.pick([1, 2]))}')
        return "\n@kernel\ndef work(case):\n" + "".join(f"    {line}\n" for line in lines)


def cases_for(seed, count=300):
    """Small numbers, the ends of each type's range, and any."""
    rng, cases = np.random.default_rng(seed), np.zeros(count, CASE)
    for kind in WHOLE + REAL:
        shape = cases[kind].shape
        if kind in REAL:
            ends, free = [0.0, -0.0, 0.5, 2.5, -3.5, np.inf, np.nan], rng.normal(0, 50, shape)
        else:
            low, high = (0, 1) if kind == "bool" else (np.iinfo(kind).min, np.iinfo(kind).max)
            ends, free = [low, high, high - 1, 0], rng.integers(low, high, shape, kind, True)
        choices = [rng.integers(-4, 9, shape), rng.choice(np.array(ends, kind), shape), free]
        cases[kind] = np.choose(rng.integers(0, 3, shape), [c.astype(kind) for c in choices])
    return cases


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_kernel_means_the_same_in_both_languages(seed, module_of, both_ways):
    source = Writer(seed).kernel()
    expected, found, text = both_ways(module_of(HELPERS + source).work, cases_for(seed))
    for result in range(RESULTS):
        for name in ("whole", "real"):
            lines = [line for line in source.splitlines() if f'["{name}"][{result}]' in line]
            lines += [line for line in text.splitlines() if f".{name}[{result}]" in line]
            where = "\n".join(lines)
            np.testing.assert_array_equal(found[name][:, result], expected[name][:, result], where)
    for name in WHOLE + REAL:
        np.testing.assert_array_equal(found[name], expected[name], name)
