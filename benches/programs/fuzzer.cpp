// A libFuzzer target that compares wrong.cpp with right.cpp on the inputs that valid.h accepts.
// Spaces and newlines count alike, which spares the fuzzer a needless hurdle.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <map>
#include <string>
#include <vector>

// Only `main` itself may end without a `return`.
#define main() unused; void solve()
namespace wrong {
#include "wrong.cpp"
}
namespace right {
#include "right.cpp"
}
#undef main

static const uint8_t *at, *end;
static bool is_valid;

static std::string word(char least, char most) {
    std::string text;
    while (at < end && least <= *at && *at <= most) text += *at++;
    is_valid &= !text.empty() && at < end && (*at == ' ' || *at == '\n');
    at += at < end;
    return text;
}

static long long number(long long least, long long most) {
    long long value = std::strtoll(word('0', '9').c_str(), nullptr, 10);
    is_valid &= least <= value && value <= most;
    return value;
}

#include "valid.h"

static std::string output_of(void (*solve)(), const uint8_t* data, size_t size) {
    char* text;
    size_t length;
    FILE *in = stdin, *out = stdout;
    stdin = fmemopen(const_cast<uint8_t*>(data), size, "r");
    stdout = open_memstream(&text, &length);
    solve();
    std::fclose(stdin), std::fclose(stdout);
    stdin = in, stdout = out;
    std::string output(text, length);
    std::free(text);
    return output;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    at = data, end = data + size, is_valid = true;
    validate();
    if (is_valid && output_of(wrong::solve, data, size) != output_of(right::solve, data, size)) std::abort();
    return 0;
}
