// What input.spec says, for the fuzzer.
void validate() {
    long long l = number(1, 2e18);
    number(l, 2e18);
}
