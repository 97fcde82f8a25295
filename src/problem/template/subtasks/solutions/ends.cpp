// Partly right: the extremes need not be at the two ends.
#include <cstdlib>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    std::cout << std::abs(a.back() - a.front()) << '\n';
}
