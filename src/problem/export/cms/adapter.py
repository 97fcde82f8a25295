"""Runs a problem's interactor and checker for CMS, and gives their verdict as CMS wants it.

As a checker:  checker INPUT ANSWER OUTPUT
As a manager:  manager FIFO_FROM_SOLUTION FIFO_TO_SOLUTION < INPUT

CMS may allow a manager no second process. So this process becomes each program in turn, and when
that ends it becomes the adapter again, with `--resume STATUS`. Its state is in the environment.
"""

from __future__ import annotations

import contextlib
import gc
import io
import json
import math
import os
import re
import runpy
import select
import shutil
import sys
import tempfile
import traceback
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

# CMS lets a manager create files only here.
SCRATCH = "/dev/shm"
ASSERTED = r"AssertionError|: Assertion `|Assertion failed|^assertion "
CRASHED = r"Traceback \(most recent call last\)|^(Syntax|Indentation)Error: |panicked at "


class Ruling(NamedTuple):
    is_accepted: bool
    # What the test earns: a share of its worth, or else a number of points.
    share: float = 0.0
    points: float | None = None


ACCEPTED = Ruling(True, 1.0)
REJECTED = Ruling(False)


def number(text: str, most: float = math.inf) -> float | None:
    """The first word, if it is a number from 0 to `most`."""
    try:
        value = float(text.split()[0])
    except (IndexError, ValueError):
        return None
    return value if math.isfinite(value) and 0 <= value <= most else None


def testlib_ruling(status: int, message: str, is_interactor: bool) -> Ruling | None:
    """None stands for the program's own fault, here and below."""
    has_failed = message.startswith("FAIL")
    has_crashed = not message.startswith("wrong ") and re.search(CRASHED, message, re.MULTILINE)
    if status != 0 and not has_failed and re.search(ASSERTED, message, re.MULTILINE):
        return REJECTED
    partial = re.search(r"^partially correct \((\d+)\)", message, re.MULTILINE)
    # _pc(N) exits with N, or with N + 50 in a TESTSYS build.
    if partial and (status - int(partial[1])) % 256 in (0, 50):
        return Ruling(int(partial[1]) >= 100, min(int(partial[1]) / 100, 1))
    if status == 0:
        says_wrong = re.match(r"(?i)(wa|wrong|incorrect|rejected)([^a-z]|$)", message)
        return REJECTED if says_wrong else ACCEPTED
    if status == 7:
        found = re.search(r"^points (points_info=)?(.*)", message, re.MULTILINE)
        points = number(found[2]) if found else None
        if points is not None:
            return Ruling(points > 0, points=points)
        return ACCEPTED if found and found[1] and not found[2].startswith("-") else None
    if status in (4, 8) or status in (1, 2) and not has_crashed:
        return REJECTED
    is_fault = status in (3, 42, 43) or 126 <= status <= 192 or has_crashed or has_failed
    return None if is_fault or is_interactor else REJECTED


def kattis_ruling(status: int, feedback: Path) -> Ruling | None:
    if status != 42:
        return REJECTED if status == 43 else None
    if (feedback / "score.txt").exists():
        points = number(read(feedback / "score.txt"))
        return None if points is None else Ruling(True, points=points)
    if (feedback / "score_multiplier.txt").exists():
        share = number(read(feedback / "score_multiplier.txt"), 1)
        return None if share is None else Ruling(True, share)
    return ACCEPTED


def cms_ruling(status: int, printed: str) -> Ruling | None:
    share = number(printed, 1)
    return None if status != 0 or share is None else Ruling(share == 1, share)


def read(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def one_line(text: str) -> str:
    """CMS refuses a message with any of these characters."""
    return re.sub(r"[\x00-\x1f\x7f-\xbf]+", " ", text).strip()[:500]


def redirect(stream: int, path: Path | str, flags: int) -> None:
    opened = os.open(path, flags, 0o600)
    if opened != stream:
        os.dup2(opened, stream)
        os.close(opened)
    os.set_inheritable(stream, True)


def kept(descriptor: int) -> int:
    os.set_inheritable(descriptor, True)
    return descriptor


def run_python(script: Path, arguments: list[str]) -> NoReturn:
    sys.argv = [str(script), *arguments]
    sys.path[0] = str(script.parent)
    sys.stdin = open(0, encoding="utf-8", errors="surrogateescape", closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    code: object = 0
    try:
        runpy.run_path(str(script), run_name="__main__")
    except SystemExit as ending:
        code = ending.code or 0
    except BaseException:  # noqa: BLE001
        code = traceback.format_exc()
    if not isinstance(code, int):
        print(code, file=sys.stderr)
        code = 1
    # An interpreter that ends writes out what its files still hold, and this one does not end.
    for thing in gc.get_objects():
        if isinstance(thing, io.IOBase):
            with contextlib.suppress(OSError, ValueError):
                thing.flush()
    python = os.environ["ADAPTER_PYTHON"]
    os.execl(python, python, os.environ["ADAPTER_SCRIPT"], "--resume", str(code & 255))


class Adapter:
    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self.folder = Path(state["folder"])
        self.settings = json.loads(read(self.folder / "settings.json"))
        self.step = self.settings["steps"][state["step"]]
        self.feedback = self.folder / f"feedback{state['step']}"

    def arguments(self) -> list[str]:
        given, answer, output = (self.state[key] for key in ("input", "answer", "output"))
        if self.step["protocol"] == "testlib":
            return [*self.step["own_args"], *self.step["args"], given, output, answer]
        last = f"{self.feedback}/" if self.step["protocol"] == "kattis" else output
        return [*self.step["own_args"], given, answer, last, *self.step["args"]]

    def run_step(self) -> NoReturn:
        program = self.folder / self.step["program"]
        if not program.exists():
            self.fail("it is not compiled; run check/build, and import the task again")
        self.feedback.mkdir()
        os.chdir(self.feedback)
        created = os.O_WRONLY | os.O_CREAT
        if self.step["role"] == "interactor":
            os.dup2(self.state["from_solution"], 0)
            os.dup2(self.state["to_solution"], 1)
            os.close(self.state["to_solution"])
        else:
            is_kattis = self.step["protocol"] == "kattis"
            redirect(0, self.state["output"] if is_kattis else os.devnull, os.O_RDONLY)
            redirect(1, "stdout", created)
        redirect(2, "stderr", created)
        os.environ["ADAPTER_STATE"] = json.dumps(self.state)
        if program.name != "program":
            run_python(program, self.arguments())
        # The scratch folder may not allow programs to run.
        binary = os.memfd_create("program")
        with open(binary, "wb", closefd=False) as copy:
            copy.write(program.read_bytes())
        os.execve(binary, [str(program), *self.arguments()], os.environ)

    def resume(self, status: int) -> NoReturn:
        printed = read(self.feedback / "stdout")
        said = read(self.feedback / "stderr").strip()
        is_interactor = self.step["role"] == "interactor"
        if self.step["protocol"] == "testlib":
            said = said or printed.strip()
            ruling = testlib_ruling(status, said, is_interactor)
        elif self.step["protocol"] == "kattis":
            ruling = kattis_ruling(status, self.feedback)
        else:
            ruling = cms_ruling(status, printed)
        message = read(self.feedback / "judgemessage.txt") or said
        # CMS would hold back the result of a solution that died in the middle of a dialogue.
        has_crashed = re.search(CRASHED, said, re.MULTILINE)
        if ruling is None and is_interactor and has_crashed and self.has_solution_gone():
            ruling = REJECTED
        if ruling is None:
            self.fail(f"it ended with status {status}: {message}")
        if ruling.is_accepted and self.state["step"] + 1 < len(self.settings["steps"]):
            Adapter({**self.state, "step": self.state["step"] + 1}).run_step()
        self.report(ruling, message)

    def has_solution_gone(self) -> bool:
        poll = select.poll()
        poll.register(self.state["from_solution"], select.POLLHUP)
        return bool(poll.poll(100))

    def report(self, ruling: Ruling, message: str) -> NoReturn:
        worth = self.settings["worths"].get(self.state["key"])
        if worth is None:
            outcome = float(ruling.is_accepted)
        elif ruling.points is None:
            outcome = ruling.share
        else:
            outcome = min(ruling.points / worth, 1.0)
        # Only a CMS checker's message is meant for contestants. Others may quote the answer.
        text = "translate:" + {0.0: "wrong", 1.0: "success"}.get(outcome, "partial")
        own = one_line(message.partition("\n")[0])
        if self.step["protocol"] == "cms" and own and outcome == ruling.share:
            text = own
        if one_line(message):
            text += f"\nADMIN_MESSAGE: {one_line(message)}"
        os.write(self.state["stdout"], f"{outcome}\n".encode())
        self.leave(text, 0)

    def fail(self, reason: str) -> NoReturn:
        self.leave(f"the {self.step['role']} failed: {one_line(reason)}", 1)

    def leave(self, text: str, status: int) -> NoReturn:
        os.write(self.state["stderr"], f"{text}\n".encode())
        shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(status)


def start(script: str, arguments: list[str]) -> Adapter:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH if os.access(SCRATCH, os.W_OK) else None))
    state: dict[str, Any] = {"folder": str(folder), "step": 0}
    state.update(stdout=kept(os.dup(1)), stderr=kept(os.dup(2)))
    is_manager = len(arguments) == 2
    if is_manager:
        # The solution opens its input first. In the other order, each would wait for the other.
        state["to_solution"] = kept(os.open(arguments[1], os.O_WRONLY))
        state["from_solution"] = kept(os.open(arguments[0], os.O_RDONLY))
        given = sys.stdin.buffer.read()
        (folder / "input").write_bytes(given)
    else:
        given = Path(arguments[0]).read_bytes()
    state["key"] = f"{len(given)}-{zlib.crc32(given):08x}"
    answer = f"answers/{state['key']}"
    with zipfile.ZipFile(script) as archive:
        names = archive.namelist()
        archive.extractall(folder, [n for n in names if n == answer or not n.startswith("answers/")])
    if is_manager:
        (folder / "answers").mkdir(exist_ok=True)
        paths = [folder / "input", folder / answer, folder / "result"]
        for path in paths:
            path.touch()
    else:
        paths = [Path(argument).absolute() for argument in arguments]
    state.update(zip(("input", "answer", "output"), map(str, paths)))
    os.environ.update(ADAPTER_PYTHON=sys.executable or "/usr/bin/python3", ADAPTER_SCRIPT=script)
    return Adapter(state)


def main() -> NoReturn:
    if sys.argv[1:2] != ["--resume"]:
        if len(sys.argv) not in (3, 4):
            sys.exit(__doc__)
        start(os.path.abspath(sys.argv[0]), sys.argv[1:]).run_step()
    # The solution sees the end of its input now.
    redirect(1, os.devnull, os.O_WRONLY)
    Adapter(json.loads(os.environ["ADAPTER_STATE"])).resume(int(sys.argv[2]))


if __name__ == "__main__":
    main()
