#### brute
import re
import sys
from collections import deque

input = sys.stdin.readline

HELPERS
BODY
#### validator
import re
import sys
from collections import deque

HELPERS
BODY
assert not words and not has_line(), "the input goes on after its end"
#### generator
import random
import sys

random.seed(sys.argv[1])

HELPERS
# A failed assertion starts another attempt.
def attempt():
BODY

for tries in range(5000):
    # Counts and values stay within this distance of the simplest that their limits allow.
    size = random.randint(2, 8 + tries // 50)
    lines = []
    try:
        attempt()
    except AssertionError:
        continue
    print(*lines, sep="\n")
    break
else:
    sys.exit("no attempt obeyed the rules; make attempt() meet them by construction")
#### checker
import re
import sys
from collections import deque

test = open(sys.argv[1])
output = iter(open(sys.argv[2], errors="replace").read().split())
answer = iter(open(sys.argv[3]).read().split())

HELPERS
BODY
assert next(output, None) is None, "the output goes on after its end"
#### interactor
import re
import sys
from collections import deque

test = open(sys.argv[1])
output = (token for line in sys.stdin.buffer for token in line.decode(errors="replace").split())

HELPERS
BODY
