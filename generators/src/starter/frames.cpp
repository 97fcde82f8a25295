//// brute
#include <bits/stdc++.h>
using namespace std;

HELPERS
int main() {
BODY
}
//// validator
#include <bits/stdc++.h>
using namespace std;

HELPERS
int main() {
BODY
    assert(!has_word() && !has_line());
    return 0;
}
//// generator
#include <bits/stdc++.h>
using namespace std;

mt19937_64 rng;
// Counts and values stay within this distance of the simplest that their limits allow.
int spread;
vector<string> lines;

// Starts another attempt unless the condition holds.
struct Retry {};
void need(bool holds) { if (!holds) throw Retry(); }

HELPERS
void attempt() {
BODY
}

int main(int, char **argv) {
    rng.seed(strtoull(argv[1], nullptr, 10));
    for (int tries = 0; tries < 5000; tries++) {
        spread = randint(2, 8 + tries / 50);
        lines.clear();
        try { attempt(); } catch (Retry) { continue; }
        for (auto &line : lines) cout << line << '\n';
        return 0;
    }
    cerr << "no attempt obeyed the rules; make attempt() meet them by construction\n";
    return 1;
}
//// checker
#include <bits/stdc++.h>
using namespace std;

ifstream output;

HELPERS
int main(int, char **argv) {
    ifstream test(argv[1]), answer(argv[3]);
    output.open(argv[2]);
    // A test or an answer that cannot be read is not the solution's fault.
    test.exceptions(ios::failbit), answer.exceptions(ios::failbit);

BODY
    string extra;
    assert(!(output >> extra) && "the output goes on after its end");
    return 0;
}
//// interactor
#include <bits/stdc++.h>
using namespace std;

istream &output = cin;

HELPERS
int main(int, char **argv) {
    ifstream test(argv[1]);
    // A test that cannot be read is not the solution's fault.
    test.exceptions(ios::failbit);

BODY
    return 0;
}
