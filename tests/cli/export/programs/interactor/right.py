low, high = 1, 100
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "yes":
        break
    low, high = (low, guess - 1) if reply == "less" else (guess + 1, high)
