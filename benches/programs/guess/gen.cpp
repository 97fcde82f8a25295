#include <cstdio>
#include <cstdlib>

int main(int, char **argv) { printf("%llu\n", strtoull(argv[1], nullptr, 10) * 7919 % 1000000 + 1); }
