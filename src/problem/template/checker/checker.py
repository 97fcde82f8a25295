# The arguments are the input, the solution's output and the answer. Exit status 1 rejects the output.
import sys

n, *a = map(int, open(sys.argv[1]).read().split())
output = open(sys.argv[2], errors="replace").read().split()
largest = max(a)
if output not in [[str(i + 1)] for i in range(n) if a[i] == largest]:
    sys.exit("not a position of the largest integer")
