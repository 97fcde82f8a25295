// Wrong: it ignores the signs.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    for (int &value : a) value = std::abs(value);
    std::cout << std::max_element(a.begin(), a.end()) - a.begin() + 1 << '\n';
}
