// Right: it takes the last of the largest integers.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &value : a) std::cin >> value;
    std::cout << a.rend() - std::max_element(a.rbegin(), a.rend()) << '\n';
}
