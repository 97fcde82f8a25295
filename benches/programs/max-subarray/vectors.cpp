#include <bits/stdc++.h>
using namespace std;

vector<long long> lists[1000000];

int main() {
    int n;
    cin >> n;
    long long best = LLONG_MIN, sum = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        cin >> x;
        lists[i].push_back(x);
        sum = max(sum, 0LL) + lists[i][0];
        best = max(best, sum);
    }
    cout << best << "\n";
}
