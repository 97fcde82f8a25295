// What input.spec says, for the fuzzer.
void validate() {
    word('a', 'z');
    word('a', 'z');
}
