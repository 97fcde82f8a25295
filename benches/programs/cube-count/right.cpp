// Count the perfect cubes from l to r.
#include <cmath>
#include <cstdio>

long long cubesUpTo(long long x) {
    long long root = std::llround(std::cbrt(static_cast<double>(x)));
    if (root * root * root > x) --root;
    return root;
}

int main() {
    long long l, r;
    std::scanf("%lld %lld", &l, &r);
    std::printf("%lld\n", cubesUpTo(r) - cubesUpTo(l - 1));
}
