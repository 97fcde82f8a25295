"""An output validator: compare.py INPUT ANSWER FEEDBACK_DIR (lines | unordered) < OUTPUT."""

# Judges may have Python 3.8, which cannot evaluate `list[bytes]`.
from __future__ import annotations

import re
import sys
from pathlib import Path


def essence(text: bytes, mode: str) -> list[list[bytes]]:
    """What must be equal in the output and the answer."""
    text = re.sub(rb"\A\xef\xbb\xbf", b"", text)
    if mode == "unordered":
        return [sorted(text.split())]
    return [line.split() for line in text.rstrip().split(b"\n")]


def main() -> int:
    answer, feedback, mode = sys.argv[2:5]
    if essence(sys.stdin.buffer.read(), mode) == essence(Path(answer).read_bytes(), mode):
        return 42
    Path(feedback, "judgemessage.txt").write_text("the output differs from the answer\n")
    return 43


if __name__ == "__main__":
    sys.exit(main())
