import importlib.util
import itertools
import subprocess
import textwrap

import numba
import numpy as np
import pytest

from botdojo.export import toolchain
from botdojo.export.cpp.translator import Translator

IMPORTS = """\
import math
from typing import NamedTuple
import numpy as np
from botdojo.core.jit import bytes_of, entry, generic
from botdojo.rules import below, copy_record, inlined, kernel, local, lowest_bit, popcount, record
from botdojo.rules import tabulate
from botdojo.search.bitboard import *
"""
SANITIZER = ("-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all")
numbers = itertools.count()


@pytest.fixture
def module_of(tmp_path):
    def load(source):
        path = tmp_path / f"kernels{next(numbers)}.py"
        path.write_text(IMPORTS + textwrap.dedent(source))
        spec = importlib.util.spec_from_file_location(path.stem, path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module

    return load


@pytest.fixture
def both_ways(tmp_path):
    """What a kernel makes of each record in Numba, and in C++ under the sanitizer; and the C++."""
    if not (compiler := toolchain.cpp_compiler()):
        pytest.skip("there is no C++ compiler")

    def run(kernel, cases, flags=SANITIZER):
        translator, kind = Translator(), numba.typeof(cases[0])
        name = translator.function(kernel, (kind,)).name
        main = [
            "bot::start_up();",
            f"static bot::{translator.structs.stored(kind)} one;",
            "while (fread(&one, sizeof one, 1, stdin))",
            f"    bot::{name}(one), fwrite(&one, sizeof one, 1, stdout);",
        ]
        source = tmp_path / "kernels.cpp"
        source.write_text(text := translator.file([], main), "utf-8")
        program = toolchain.build([*compiler, *flags], source)
        done = subprocess.run([program], input=cases.tobytes(), capture_output=True, timeout=60)
        assert (done.returncode, done.stderr.decode()) == (0, "")
        expected = np.frombuffer(bytearray(cases.tobytes()), cases.dtype)
        for case in expected:
            kernel(case)
        return expected, np.frombuffer(done.stdout, cases.dtype), text

    return run
