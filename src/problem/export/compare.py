"""An output validator: compare.py INPUT ANSWER FEEDBACK_DIR MODE < OUTPUT.

MODE is tokens, lines, exact, nocase, unordered, float:E, or kattis:FLAGS with the flags of Kattis's
default validator.
"""

# Judges may have Python 3.8, which cannot evaluate `list[bytes]`.
from __future__ import annotations

import decimal
import math
import re
import sys
from pathlib import Path


def essence(text: bytes, mode: str) -> list[list[bytes]]:
    """What must be equal in the output and the answer."""
    text = re.sub(rb"\A\xef\xbb\xbf", b"", text).replace(b"\r\n", b"\n")
    if mode == "nocase" or mode.startswith("kattis") and "case_sensitive" not in mode:
        text = text.lower()
    if mode == "exact" or "space_change_sensitive" in mode:
        return [re.split(rb"(\s+)", text)]
    if mode == "unordered":
        return [sorted(text.split())]
    if mode != "lines":
        return [text.split()]
    return [line.split() for line in text.rstrip().split(b"\n")]


def is_close(got: bytes, expected: bytes, tolerance: float) -> bool:
    """Two integers must be equal. Other numbers may differ, absolutely or relatively."""
    first, second = (re.fullmatch(rb"([+-]?)0*([0-9]+)", token) for token in (got, expected))
    if first and second:
        has_same_sign = (first[1] == b"-") == (second[1] == b"-")
        return first[2] == second[2] and (has_same_sign or first[2] == b"0")
    try:
        a, b = float(got), float(expected)
    except ValueError:
        return False
    is_number = math.isfinite(a) and math.isfinite(b) and b"_" not in got + expected
    return is_number and abs(a - b) / max(abs(b), 1) <= tolerance + 1e-15


def is_within(got: bytes, expected: bytes, mode: str) -> bool:
    """Kattis's tolerances cover integers too, and apply to the numbers as they are written."""
    number = rb"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,15})?"
    if not (re.fullmatch(number, got) and re.fullmatch(number, expected)):
        return False
    decimal.setcontext(decimal.Context(prec=80, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN))
    a, b = decimal.Decimal(got.decode()), decimal.Decimal(expected.decode())
    return any(
        abs(a - b) <= decimal.Decimal(tolerance) * (abs(b) if kind == "relative" else 1)
        for kind, tolerance in re.findall(r"float_(absolute|relative)_tolerance (\S+)", mode)
    )


def agrees(output: bytes, answer: bytes, mode: str) -> bool:
    got, expected = essence(output, mode), essence(answer, mode)
    if "float" not in mode or len(got[0]) != len(expected[0]):
        return got == expected
    unequal = ((a, b) for a, b in zip(got[0], expected[0]) if a != b)
    if mode.startswith("kattis"):
        return all(is_within(a, b, mode) for a, b in unequal)
    return all(is_close(a, b, float(mode[len("float:") :])) for a, b in unequal)


def main() -> int:
    answer, feedback, mode = sys.argv[2:5]
    if agrees(sys.stdin.buffer.read(), Path(answer).read_bytes(), mode):
        return 42
    Path(feedback, "judgemessage.txt").write_text("the output differs from the answer\n")
    return 43


if __name__ == "__main__":
    sys.exit(main())
