// Count the occurrences of a word in a text, overlapping ones included.
#include <cstdio>
#include <string>
#include <vector>

int main() {
    static char first[1000001], second[1000001];
    std::scanf("%s %s", first, second);
    std::string text = first, word = second;
    int m = word.size();
    std::vector<int> border(m, 0);
    for (int i = 1, k = 0; i < m; ++i) {
        while (k > 0 && word[i] != word[k]) k = border[k - 1];
        if (word[i] == word[k]) ++k;
        border[i] = k;
    }
    int matched = 0, found = 0;
    for (char c : text) {
        while (matched > 0 && c != word[matched]) matched = border[matched - 1];
        if (c == word[matched]) ++matched;
        if (matched == m) {
            ++found;
            matched = border[m - 1];
        }
    }
    std::printf("%d\n", int(found));
}
