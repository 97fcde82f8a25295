# The arguments are the input, the solution's output and the answer. Exit status 1 rejects the output.
import sys
from pathlib import Path

n, *a = map(int, Path(sys.argv[1]).read_text().split())
output = Path(sys.argv[2]).read_text(errors="replace").split()
largest = max(a)
if output not in [[str(i + 1)] for i in range(n) if a[i] == largest]:
    sys.exit("not a position of the largest integer")
