#include <iostream>

int main() {
    int low = 1, high;
    std::cin >> high;
    for (char reply = 0; reply != '=' && low <= high;) {
        int guess = low + (high - low) / 2;
        std::cout << guess << std::endl;
        if (!(std::cin >> reply)) break;
        if (reply == '<') high = guess - 1;
        if (reply == '>') low = guess + 1;
    }
}
