# The first argument is the test's input, and the standard streams lead to the solution.
# Exit status 1 rejects the solution.
import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(30):
    word = sys.stdin.buffer.readline(100).strip()
    if not word.isdigit():
        sys.exit("expected a guess")
    guess = int(word)
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("too many guesses")
