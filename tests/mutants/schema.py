"""Compiles every mutant into one copy of the crate, each behind a switch."""

import fcntl
import json
import os
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutants import Edit, Mutant
from record import Record

Json = dict[str, Any]

# A mutant that does not compile is tried again with a wider switch.
TRIES = 2
QUICK_BUILD = [f"--config=profile.dev.package.pulsecheck.{setting}=false" for setting in ("debug", "incremental")]


@dataclass(frozen=True)
class Woven:
    source: bytes
    # The bytes that each mutant's switch spans.
    spans: dict[int, range]

    def blame(self, start: int, end: int) -> list[int]:
        """The innermost switch around an error, or else those inside it, which keep it from being a constant."""
        around = [number for number, span in self.spans.items() if span.start <= start and end <= span.stop]
        inside = [number for number, span in self.spans.items() if start <= span.start and span.stop <= end]
        return sorted(around, key=lambda number: len(self.spans[number]))[:1] or inside


def brackets(number: int, edit: Edit, source: bytes) -> tuple[bytes, bytes]:
    """What is written before and after the site."""
    if edit.how == "force":
        return f"crate::switch::force({number}, {edit.new}, ".encode(), b")"
    if edit.how == "skip":
        return b"", f" if !crate::switch::on({number})".encode()
    before, after = source[edit.site.start_byte : edit.node.start_byte], source[edit.node.end_byte : edit.site.end_byte]
    # The compiler blames the second branch for a mismatch, and no other mutant lies inside this one.
    return b"(if !crate::switch::on(%d) { " % number, b" } else { %b })" % (before + edit.new.encode() + after)


def weave(source: bytes, edits: dict[int, Edit]) -> Woven:
    # Sites nest. At one offset the inner ones close first, and then the outer ones open first.
    marks = []
    for number, edit in edits.items():
        start, end = edit.site.byte_range
        opening, closing = brackets(number, edit, source)
        marks += [((start, 1, -end, number), number, opening), ((end, 0, -start, -number), number, closing)]
    woven, done = bytearray(), 0
    spans: dict[int, range] = {}
    for (offset, *_), number, mark in sorted(marks):
        woven += source[done:offset]
        spans[number] = range(spans[number].start if number in spans else len(woven), len(woven) + len(mark))
        woven += mark
        done = offset
    return Woven(bytes(woven) + source[done:], spans)


class Copy:
    """The crate with its mutants, in a folder of its own."""

    def __init__(self, checkout: Path, work: Path, mutants: Sequence[Mutant]) -> None:
        self.checkout, self.mutants = checkout, mutants
        self.folder, self.target = work / "crate", work / "target"

    def write(self, refusals: Counter[str]) -> dict[str, Woven]:
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        names = subprocess.check_output(listing, cwd=self.checkout, text=True).split("\0")
        files = {name: (self.checkout / name).read_bytes() for name in names if (self.checkout / name).is_file()}
        edits: dict[str, dict[int, Edit]] = {}
        for number, mutant in enumerate(self.mutants):
            if refusals[mutant.key] < TRIES:
                edit = mutant.edit.widened() if refusals[mutant.key] else mutant.edit
                edits.setdefault(f"src/{mutant.file}", {})[number] = edit
        woven = {name: weave(files[name], edits[name]) for name in edits}
        files |= {name: file.source for name, file in woven.items()}
        files["src/lib.rs"] = b"#![allow(warnings)]\n" + files["src/lib.rs"] + b"mod switch;\n"
        files["src/switch.rs"] = files["tests/mutants/switch.rs"] + b"const COUNT: usize = %d;\n" % len(self.mutants)
        for path in self.folder.rglob("*"):
            if path.is_file() and path.relative_to(self.folder).as_posix() not in files:
                path.unlink()
        for name, content in files.items():
            path = self.folder / name
            # A file that keeps its date is not compiled again.
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return woven

    def cargo(self, *arguments: str) -> tuple[bool, list[Json]]:
        done = subprocess.run(
            ["cargo", *arguments, *QUICK_BUILD, "--locked", "--quiet", "--message-format=json"],
            cwd=self.folder,
            env=os.environ | {"CARGO_TARGET_DIR": str(self.target)},
            stdout=subprocess.PIPE,
        )
        return done.returncode == 0, [json.loads(line) for line in done.stdout.splitlines()]

    def compile(self, record: Record) -> list[Json]:
        """Builds the tests, leaving out each mutant that the compiler refuses."""
        # One program comes first, so that each error is met once. A plain build has other features, and is not reused.
        for command in (["test", "--no-run", "--test", "commands"], ["test", "--no-run"]):
            while True:
                woven = self.write(record.refusals())
                built, messages = self.cargo(*command)
                if built:
                    break
                blamed = {self.mutants[number].key for number in culprits(messages, woven)}
                if not blamed:
                    raise SystemExit("".join(error["rendered"] for error in errors(messages)) or "cargo failed")
                record.refuse(blamed)
                print(f"{len(blamed)} mutants did not compile", flush=True)
        return messages

    def build(self, record: Record) -> tuple[str, dict[str, Path]]:
        """A name that changes with each new build, and the test programs by their names."""
        # Runs on different files may share the folder.
        with (self.folder.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            built = [message for message in self.compile(record) if message.get("executable")]
        tests = (test for test in built if test["profile"]["test"] and test["target"]["kind"] != ["bin"])
        newest = max(Path(program["executable"]).stat().st_mtime for program in built)
        return str(newest), {test["target"]["name"]: Path(test["executable"]) for test in tests}


def errors(messages: list[Json]) -> Iterator[Json]:
    said = (message["message"] for message in messages if message["reason"] == "compiler-message")
    return (message for message in said if message["level"] == "error")


def culprits(messages: list[Json], woven: dict[str, Woven]) -> Iterator[int]:
    """The mutants where each error lies, or else where its notes point, as they do for a value that was moved."""
    for error in errors(messages):
        spans = sorted(error["spans"], key=lambda span: not span["is_primary"])
        known = (span for span in spans if span["file_name"] in woven)
        blamed = (woven[span["file_name"]].blame(span["byte_start"], span["byte_end"]) for span in known)
        yield from next(filter(None, blamed), [])
