/* Called as a testlib interactor is: input, result, answer. */
#include <stdio.h>

int main(int count, char **paths) {
    int n, guess;
    char more;
    if (count < 2 || fscanf(fopen(paths[1], "r"), "%d", &n) != 1) return 3;
    for (int tries = 0; tries < 7 && scanf("%d", &guess) == 1; tries++) {
        puts(n == guess ? "yes" : n < guess ? "less" : "more");
        fflush(stdout);
        if (n == guess) return scanf(" %c", &more) == EOF ? 0 : 1;
    }
    fprintf(stderr, "wrong answer it was %d\n", n);
    return 1;
}
