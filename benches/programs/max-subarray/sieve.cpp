#include <bits/stdc++.h>
using namespace std;

const int N = 10000000;
bool composite[N + 1];
vector<int> primes;

int main() {
    for (int i = 2; i <= N; i++) {
        if (!composite[i]) primes.push_back(i);
        for (int p : primes) {
            if (1LL * p * i > N) break;
            composite[p * i] = true;
            if (i % p == 0) break;
        }
    }
    int n;
    cin >> n;
    long long best = LLONG_MIN, sum = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        cin >> x;
        sum = max(sum, 0LL) + x * (primes[i] > 0);
        best = max(best, sum);
    }
    cout << best << "\n";
}
