#include <bits/stdc++.h>
using namespace std;

const int N = 200005;
long long a[N], dp[N], factorial[N] = {1};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    for (int i = 1; i < N; i++) factorial[i] = factorial[i - 1] * i % 998244353;
    int n;
    cin >> n;
    for (int i = 1; i <= n; i++) {
        cin >> a[i];
        dp[i] = max(dp[i - 1], 0LL) + a[i] * (factorial[N - i] > 0);
    }
    cout << *max_element(dp + 1, dp + n + 1) << "\n";
}
