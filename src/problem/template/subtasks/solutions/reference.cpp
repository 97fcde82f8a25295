#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    auto ends = std::minmax_element(a.begin(), a.end());
    std::cout << *ends.second - *ends.first << '\n';
}
