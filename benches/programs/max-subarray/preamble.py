import math
import os
import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from functools import lru_cache
from heapq import heappop, heappush
from io import BytesIO
from itertools import accumulate

sys.setrecursionlimit(10**6)
input = BytesIO(os.read(0, os.fstat(0).st_size)).readline


def main():
    input()
    ending_at = accumulate(map(int, input().split()), lambda best, x: max(best, 0) + x)
    sys.stdout.write(f"{max(ending_at)}\n")


main()
