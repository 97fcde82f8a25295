#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long sum = 0;
    for (int value; n-- && std::cin >> value;) sum += value;
    std::cout << sum << '\n';
}
