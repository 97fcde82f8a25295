from itertools import permutations

for _ in range(int(input())):
    input()
    values = list(map(int, input().split()))
    print(max(sum(i * x for i, x in enumerate(order, 1)) for order in permutations(values)))
