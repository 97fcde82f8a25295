#include <bits/stdc++.h>
using namespace std;

const int N = 6250000;
long long a[N], dp[N];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    for (int i = 1; i <= n; i++) {
        cin >> a[i];
        dp[i] = max(dp[i - 1], 0LL) + a[i];
    }
    cout << *max_element(dp + 1, dp + n + 1) << "\n";
}
