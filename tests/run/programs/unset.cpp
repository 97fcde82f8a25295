// Prints how many zeros it finds in arrays that it never set: static, local, from new and from calloc.
#include <cstdio>
#include <cstdlib>

int fixed[600];

__attribute__((noinline)) int zeros(volatile int *array) {
    int count = 0;
    for (int i = 0; i < 600; i++) count += !array[i], array[i] = 0;
    return count;
}

// A constructor leaves zeros where the frame of main will lie.
__attribute__((constructor)) void wipe_stack() {
    int wiped[2000];
    zeros(wiped + 1400);
}

int main() {
    int local[600];
    printf("%d %d %d", zeros(fixed), zeros(local), zeros(new int[600]));
    printf(" %d", zeros((int *)calloc(600, sizeof(int))));
    // Memory that is only reserved has to stay free of charge.
    for (int i = 0; i < 500; i++) {
        void *volatile reserved = malloc(1 << 20);
        if (!reserved) return 1;
    }
}
