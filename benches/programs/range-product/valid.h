// What input.spec says, for the fuzzer.
void validate() {
    long long n = number(1, 2e5), q = number(1, 2e5);
    for (int i = 0; i < n && is_valid; ++i) number(1, 1e9);
    while (q-- > 0 && is_valid) number(number(1, n), n);
}
