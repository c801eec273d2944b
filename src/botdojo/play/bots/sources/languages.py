"""How source files are built and run, by suffix. `[languages.SUFFIX]` replaces or adds a rule."""

from pathlib import Path

from botdojo.play.config import BuildRule

NODE_PRELUDE = Path(__file__).with_name("codingame.cjs")

_CPP = BuildRule("./bot.out", "g++ -std=c++20 -O2 -pthread {file} {more} -o bot.out")
RULES = {
    "c": BuildRule("./bot.out", "gcc -O2 {file} {more} -o bot.out -lm"),
    "cc": _CPP,
    "cpp": _CPP,
    "cxx": _CPP,
    "go": BuildRule("./bot.out", "go build -o bot.out {file}"),
    # A public class must be in a file of its own name, which CodinGame does not ask for.
    "java": BuildRule(
        "java -cp . {class}",
        "mkdir .main && cp {file} .main/{stem}.java && javac -d . .main/{stem}.java {more}",
    ),
    "jar": BuildRule("java -jar {file}"),
    "js": BuildRule(f"node --require ./{NODE_PRELUDE.name} {{file}}"),
    "py": BuildRule("{python} {file}"),
    "rb": BuildRule("ruby {file}"),
    "rs": BuildRule("./bot.out", "rustc -O --edition 2021 --crate-name bot {file} -o bot.out"),
    "sh": BuildRule("sh {file}"),
}
