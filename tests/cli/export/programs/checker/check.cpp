// Called as a testlib checker is: input, output, answer.
#include <cstdio>

int main(int, char **paths) {
    int n, a, b;
    char more;
    if (std::fscanf(std::fopen(paths[1], "r"), "%d", &n) != 1) return 3;
    bool is_pair = std::fscanf(std::fopen(paths[2], "r"), "%4d %4d %c", &a, &b, &more) == 2;
    if (is_pair && a > 0 && b > 0 && a + b == n) return 0;
    std::fprintf(stderr, "wrong answer the sum is not %d\n", n);
    return 1;
}
