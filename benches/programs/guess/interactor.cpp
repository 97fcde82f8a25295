#include <bits/stdc++.h>
using namespace std;

int main(int, char **argv) {
    int secret, guess;
    ifstream(argv[1]) >> secret;
    for (int turn = 0; turn < 20 && cin >> guess; turn++) {
        cout << (secret < guess ? '<' : secret > guess ? '>' : '=') << endl;
        if (guess == secret) return 0;
    }
    return 1;
}
