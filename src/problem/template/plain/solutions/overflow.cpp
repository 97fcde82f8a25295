// Wrong: the sum does not fit in 32 bits.
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    int sum = 0;
    for (int value; n-- && std::cin >> value;) sum += value;
    std::cout << sum << '\n';
}
