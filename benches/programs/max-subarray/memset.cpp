#include <bits/stdc++.h>
using namespace std;

int memo[5000][5000];

int main() {
    int n;
    cin >> n;
    memset(memo, -1, sizeof memo);
    long long best = LLONG_MIN, sum = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        cin >> x;
        sum = max(sum, 0LL) - x * memo[i % 5000][n % 5000];
        best = max(best, sum);
    }
    cout << best << "\n";
}
