// The functions that a starter gets if it calls them.
//// read
// The solution's next token, as a long long, a double or a string.
template <class T = long long> T read() {
    string token;
    if (!(output >> token)) cerr << "wrong output format: it ends too soon\n", exit(1);
    T value;
    istringstream in(token);
    if (in >> value && in.peek() == EOF) return value;
    cerr << "wrong output format: expected a number, found '" << token.substr(0, 40) << "'\n";
    exit(1);
}
//// len
template <class T> long long len(const T &values) { return values.size(); }
//// each
template <class F> auto each(long long count, F make) {
    vector<decltype(make(0))> values;
    for (long long i = 0; i < count; i++) values.push_back(make(i));
    return values;
}
//// load
deque<string> lines;
istringstream words;

void load(istream &file) {
    file.exceptions(ios::goodbit);
    for (string s; getline(file, s);) lines.push_back(s.erase(s.find_last_not_of(" \t\r") + 1));
}
//// has_line
bool has_line() { return any_of(lines.begin(), lines.end(), [](auto &s) { return s != ""; }); }
//// has_word
bool has_word() { return (words >> ws).peek() != EOF; }
//// next_line
void next_line() {
    assert(!has_word());
    words.clear(), words.str(lines.empty() ? "" : lines[0]);
    if (!lines.empty()) lines.pop_front();
}
//// word
string word() { string s; words >> s; return s; }
//// rest_of_line
string rest_of_line() { string s; getline(words >> ws, s); return s; }
//// skip_word
bool skip_word(string marker) {
    assert(has_word());
    auto start = words.tellg();
    if (!has_word() || word() == marker) return true;
    return words.seekg(start), false;
}
//// skip_line
bool skip_line(string marker) {
    assert(!lines.empty());
    if (lines.empty()) return true;
    string found, s;
    for (istringstream in(lines[0]); in >> s;) found += " " + s;
    return found == " " + marker && (lines.pop_front(), true);
}
//// integer
long long integer() {
    string token = word();
    assert(to_string(strtoll(token.c_str(), nullptr, 10)) == token);
    return stoll(token);
}
//// scaled
// A number with so many digits after the point, times 10 to the power of `places`.
long long scaled(int fewest, int places) {
    string token = word(), whole = token.substr(0, token.find('.'));
    string part = whole == token ? "" : token.substr(whole.size() + 1);
    assert(whole == "-0" || to_string(strtoll(whole.c_str(), nullptr, 10)) == whole);
    assert(part.find_first_not_of("0123456789") == string::npos && token.back() != '.');
    assert(fewest <= len(part) && len(part) <= places);
    return strtoll((whole + part + string(places - len(part), '0')).c_str(), nullptr, 10);
}
//// item
template <class T> auto item(const T &values, long long position) {
    assert(1 <= position && position <= len(values));
    return values[position - 1];
}
//// sum
template <class T> __int128 sum(const T &a) { return accumulate(a.begin(), a.end(), __int128(0)); }
//// least
template <class T> T least(const vector<T> &values) {
    assert(!values.empty());
    return *min_element(values.begin(), values.end());
}
//// greatest
template <class T> T greatest(const vector<T> &values) {
    assert(!values.empty());
    return *max_element(values.begin(), values.end());
}
//// distinct
template <class T> bool distinct(const vector<T> &a) { return len(set<T>(a.begin(), a.end())) == len(a); }
//// ascends
template <class T> bool ascends(const T &values) { return is_sorted(values.begin(), values.end()); }
//// sorted
template <class T> T sorted(T values) { return sort(values.begin(), values.end()), values; }
//// floor_div
__int128 floor_div(__int128 a, __int128 b) {
    assert(b != 0);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
//// floor_mod
__int128 floor_mod(__int128 a, __int128 b) { return a - floor_div(a, b) * b; }
//// power
__int128 power(__int128 a, __int128 b) { return b <= 0 ? 1 : b == 1 ? a : power(a * a, b / 2) * (b % 2 ? a : 1); }
//// occurrences
long long occurrences(const string &text, const string &letter) { return count(text.begin(), text.end(), letter[0]); }
//// made_of
bool made_of(const string &text, const char *letters) { return text.find_first_not_of(letters) == string::npos; }
//// matches
bool matches(const string &text, const string &pattern) {
    static map<string, regex> known;
    return regex_match(text, known.try_emplace(pattern, pattern).first->second);
}
//// is_prime
bool is_prime(long long x) {
    for (long long d = 2; d <= x / d; d++) if (x % d == 0) return false;
    return x > 1;
}
//// is_balanced
bool is_balanced(const string &text) {
    long long depth = 0;
    for (char c : text) if ((depth += c == '(' ? 1 : -1) < 0) return false;
    return depth == 0;
}
//// is_simple
bool is_simple(const vector<long long> &u, const vector<long long> &v, bool directed) {
    set<pair<long long, long long>> edges;
    for (int i = 0; i < len(u); i++)
        if (u[i] != v[i]) edges.insert(directed || u[i] < v[i] ? pair(u[i], v[i]) : pair(v[i], u[i]));
    return len(edges) == len(u);
}
//// reached
set<long long> reached(const vector<long long> &u, const vector<long long> &v, long long start, bool directed) {
    map<long long, vector<long long>> after;
    for (int i = 0; i < len(u); i++) {
        after[u[i]].push_back(v[i]);
        if (!directed) after[v[i]].push_back(u[i]);
    }
    set<long long> seen{start};
    vector<long long> order{start};
    for (int i = 0; i < len(order); i++)
        for (auto b : after[order[i]]) if (seen.insert(b).second) order.push_back(b);
    return seen;
}
//// is_acyclic
bool is_acyclic(const vector<long long> &u, const vector<long long> &v) {
    map<long long, vector<long long>> after;
    map<long long, int> entering;
    for (int i = 0; i < len(u); i++) after[u[i]].push_back(v[i]), entering[u[i]], entering[v[i]]++;
    vector<long long> order;
    for (auto [a, count] : entering) if (!count) order.push_back(a);
    for (int i = 0; i < len(order); i++)
        for (auto b : after[order[i]]) if (!--entering[b]) order.push_back(b);
    return len(order) == len(entering);
}
//// randint
long long randint(long long lo, long long hi) {
    assert(lo <= hi);
    return uniform_int_distribution<long long>(lo, hi)(rng);
}
//// small
long long small(__int128 lo, __int128 hi) {
    auto simplest = min(max<__int128>(lo, 0), hi);
    return randint(max(lo, simplest - spread), min(hi, simplest + spread));
}
//// different
vector<long long> different(long long count, __int128 lo, __int128 hi) {
    assert(count <= hi - lo + 1);
    long long start = small(lo, hi - count + 1);
    auto values = each(min<__int128>(hi + 1 - start, count + spread), [&](long long i) { return start + i; });
    shuffle(values.begin(), values.end(), rng);
    return values.resize(count), values;
}
//// repeated
template <class F> string repeated(long long lo, long long hi, F part) {
    string text;
    for (long long left = small(lo, hi); left > 0; left--) text += part();
    return text;
}
//// random_text
string random_text(long long lo, long long hi, string letters) {
    return repeated(lo, hi, [&] { return letters[small(0, len(letters) - 1)]; });
}
//// random_edges
vector<array<long long, 2>> random_edges(long long n, long long m, long long first, string flags) {
    auto is = [&](const char *flag) { return flags.find(flag) != string::npos; };
    vector<array<long long, 2>> edges;
    for (long long b = 1; b < n && is("connected"); b++) edges.push_back({randint(0, b - 1), b});
    for (long long tries = 0; tries < 100 * m && len(edges) < m; tries++) {
        array<long long, 2> edge{randint(0, n - 1), randint(0, n - 1)};
        if (is("acyclic") || !is("directed")) sort(edge.begin(), edge.end());
        if (edge[0] == edge[1] && (is("acyclic") || is("simple"))) continue;
        if (!is("simple") || !count(edges.begin(), edges.end(), edge)) edges.push_back(edge);
    }
    assert(len(edges) == m);
    auto label = each(n, [&](long long i) { return first + i; });
    shuffle(label.begin() + is("reachable"), label.end(), rng);
    shuffle(edges.begin(), edges.end(), rng);
    for (auto &edge : edges) {
        edge = {label[edge[0]], label[edge[1]]};
        if (!is("directed")) shuffle(edge.begin(), edge.end(), rng);
    }
    return edges;
}
//// with_point
string with_point(long long x, int places) {
    string digits = to_string(llabs(x));
    digits.insert(0, max(0LL, places + 1 - len(digits)), '0');
    return (x < 0 ? "-" : "") + digits.insert(len(digits) - places, ".");
}
vector<string> with_point(const vector<long long> &a, int places) {
    return each(len(a), [&](long long i) { return with_point(a[i], places); });
}
//// write_line
void put(const string &s) { lines.back() += lines.back() == "" || s == "" ? s : " " + s; }
void put(long long x) { put(to_string(x)); }
template <class T> void put(const vector<T> &values) { for (auto &x : values) put(x); }
template <class... T> void write_line(const T &...values) { lines.emplace_back(), (put(values), ...); }
