// Adds to a range, and finds the greatest value in one.
#include <bits/stdc++.h>
using namespace std;

const int N = 100005;
const long long INF = 4e18;
long long best[4 * N], pending[4 * N];

void push(int v) {
    for (int child = 2 * v; child <= 2 * v + 1; child++) {
        best[child] += pending[v];
        pending[child] += pending[v];
    }
    pending[v] = 0;
}

void add(int v, int lo, int hi, int l, int r, long long x) {
    if (r < lo || hi < l) return;
    if (l <= lo && hi <= r) {
        best[v] += x;
        pending[v] += x;
        return;
    }
    push(v);
    int mid = (lo + hi) / 2;
    add(2 * v, lo, mid, l, r, x);
    add(2 * v + 1, mid + 1, hi, l, r, x);
    best[v] = max(best[2 * v], best[2 * v + 1]);
}

long long query(int v, int lo, int hi, int l, int r) {
    if (r < lo || hi < l) return -INF;
    if (l <= lo && hi <= r) return best[v];
    push(v);
    int mid = (lo + hi) / 2;
    return max(query(2 * v, lo, mid, l, r), query(2 * v + 1, mid + 1, hi, l, r));
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q, kind, l, r, x;
    cin >> n >> q;
    for (int i = 1; i <= n; i++) cin >> x, add(1, 1, n, i, i, x);
    while (q--) {
        cin >> kind >> l >> r;
        if (kind == 1) cin >> x, add(1, 1, n, l, r, x);
        else cout << query(1, 1, n, l, r) << '\n';
    }
}
