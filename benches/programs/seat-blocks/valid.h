// What input.spec says, for the fuzzer.
void validate() {
    for (long long q = number(1, 1e5); q > 0 && is_valid; --q) number(number(1, 1e12), 1e12);
}
