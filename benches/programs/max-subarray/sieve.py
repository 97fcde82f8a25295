N = 10**6
is_prime = [True] * (N + 1)
primes = []
for number in range(2, N + 1):
    if is_prime[number]:
        primes.append(number)
        for multiple in range(number * number, N + 1, number):
            is_prime[multiple] = False

input()
best, total = -(10**18), 0
for index, value in enumerate(map(int, input().split())):
    total = max(total, 0) + value * (primes[index % len(primes)] > 0)
    best = max(best, total)
print(best)
