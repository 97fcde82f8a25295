# The functions that a starter gets if it calls them.
#### read
def read(kind=int):
    """The solution's next token, as an int, a float or a str."""
    token = next(output, None) or sys.exit("wrong output format: it ends too soon")
    try:
        return kind(token)
    except ValueError:
        sys.exit(f"wrong output format: expected {kind.__name__}, found {token[:40]!r}")
#### load
lines, words = deque(), deque()

def load(file):
    lines.extend(line.rstrip() for line in file)
#### has_line
def has_line():
    return any(lines)
#### has_word
def has_word():
    return bool(words)
#### next_line
def next_line():
    assert not words, "a line goes on after its end"
    words.extend(re.findall(r" *\S+", lines.popleft() if lines else ""))
#### word
def word():
    return words.popleft().strip() if words else ""
#### rest_of_line
def rest_of_line():
    return "".join(words.popleft() for _ in range(len(words))).strip()
#### skip_word
def skip_word(marker):
    assert words, f"a line lacks its closing {marker}"
    return not words or words[0].strip() == marker and bool(words.popleft())
#### skip_line
def skip_line(marker):
    assert lines, f"the input lacks its closing {marker}"
    return not lines or lines[0].split() == marker.split() and bool(lines.popleft())
#### integer
def integer():
    token = word()
    assert re.fullmatch("0|-?[1-9][0-9]{0,38}", token), f"{token!r} is no integer"
    return int(token)
#### scaled
def scaled(fewest, places):
    """A number with so many digits after the point, times 10 ** places."""
    whole, point, part = word().partition(".")
    assert re.fullmatch("-?(0|[1-9][0-9]{0,38})", whole) and re.fullmatch("[0-9]*", part)
    assert max(fewest, len(point)) <= len(part) <= places
    return int(whole + part.ljust(places, "0"))
#### item
def item(values, position):
    assert 1 <= position <= len(values)
    return values[position - 1]
#### least
def least(values):
    assert values
    return min(values)
#### greatest
def greatest(values):
    assert values
    return max(values)
#### distinct
def distinct(values):
    return len(set(values)) == len(values)
#### ascends
def ascends(values):
    return values == sorted(values)
#### made_of
def made_of(text, letters):
    return set(text) <= set(letters)
#### matches
def matches(text, pattern):
    return re.fullmatch(pattern, text)
#### is_prime
def is_prime(x):
    return x > 1 and all(x % d for d in range(2, int(x ** 0.5) + 1))
#### is_balanced
def is_balanced(text):
    depth = 0
    for c in text:
        depth += 1 if c == "(" else -1
        if depth < 0:
            return False
    return depth == 0
#### is_simple
def is_simple(u, v, directed):
    edges = {(a, b) if directed or a < b else (b, a) for a, b in zip(u, v) if a != b}
    return len(edges) == len(u)
#### reached
def reached(u, v, start, directed):
    after, seen, stack = {}, {start}, [start]
    for a, b in zip(u, v) if directed else zip(u + v, v + u):
        after.setdefault(a, set()).add(b)
    while stack:
        new = after.get(stack.pop(), set()) - seen
        seen |= new
        stack += new
    return seen
#### is_acyclic
def is_acyclic(u, v):
    after, entering = {}, dict.fromkeys(u + v, 0)
    for a, b in zip(u, v):
        after.setdefault(a, []).append(b)
        entering[b] += 1
    order = [a for a in entering if not entering[a]]
    for a in order:
        for b in after.get(a, []):
            entering[b] -= 1
            if not entering[b]:
                order.append(b)
    return len(order) == len(entering)
#### randint
def randint(lo, hi):
    assert lo <= hi
    return random.randint(lo, hi)
#### small
def small(lo, hi):
    simplest = min(max(lo, 0), hi)
    return randint(max(lo, simplest - size), min(hi, simplest + size))
#### different
def different(count, lo, hi):
    assert count <= hi - lo + 1
    start = small(lo, hi - count + 1)
    return random.sample(range(start, min(hi + 1, start + count + size)), count)
#### random_text
def random_text(lo, hi, letters):
    return "".join(letters[small(0, len(letters) - 1)] for _ in range(small(lo, hi)))
#### repeated
def repeated(lo, hi, part):
    return "".join(part() for _ in range(small(lo, hi)))
#### random_edges
def random_edges(n, m, first, flags):
    edges = [(randint(0, b - 1), b) for b in range(1, n) if "connected" in flags]
    for _ in range(100 * m):
        if len(edges) >= m:
            break
        a, b = randint(0, n - 1), randint(0, n - 1)
        if "acyclic" in flags or "directed" not in flags:
            a, b = min(a, b), max(a, b)
        if not (a == b and "acyclic" in flags or "simple" in flags and (a == b or (a, b) in edges)):
            edges.append((a, b))
    assert len(edges) == m
    fixed = int("reachable" in flags)
    label = [first] * fixed + random.sample(range(first + fixed, first + n), n - fixed)
    edges = [[label[a], label[b]] for a, b in random.sample(edges, m)]
    return edges if "directed" in flags else [random.sample(edge, 2) for edge in edges]
#### with_point
def with_point(x, places):
    if isinstance(x, list):
        return [with_point(value, places) for value in x]
    return f"{'-' * (x < 0)}{abs(x) // 10 ** places}.{abs(x) % 10 ** places:0{places}}"
#### write_line
def write_line(*values):
    lines.append(" ".join(map(str, values)).strip())
