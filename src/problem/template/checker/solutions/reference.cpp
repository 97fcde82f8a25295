#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    std::cout << std::max_element(a.begin(), a.end()) - a.begin() + 1 << '\n';
}
