#include <bits/stdc++.h>
using namespace std;

int main() {
    for (int low = 1, high = 1000000;;) {
        int middle = (low + high) / 2;
        cout << middle << endl;
        char reply;
        if (!(cin >> reply) || reply == '=') return 0;
        if (reply == '<') high = middle - 1;
        else low = middle + 1;
    }
}
