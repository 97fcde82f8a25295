// Prints what an earlier run could have left behind, then leaves as much as it can. Its argument
// adds one more deed.
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <pthread.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

int initialised[300000] = {7};
char zeroed[64 << 20];
thread_local int own = 3;

// Adds up some bytes in the lower half of a block, and sets them.
__attribute__((noinline)) int sweep(volatile char *block, long size, long step) {
    int seen = 0;
    for (long i = 0; i < size / 2; i += step) seen += block[i], block[i] = 1;
    return seen;
}

__attribute__((noinline)) int sweep_stack() {
    volatile char frame[1 << 20];
    return sweep(frame, sizeof frame, 4096);
}

int main(int, char **argv) {
    long place = 0;
    scanf("%ld", &place);
    char *mapped = (char *)mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int seen = sweep(zeroed + place, 1 << 20, 40000) + sweep(mapped, 1 << 20, 40000) + sweep_stack();
    for (int i = 0; i < 5; i++) seen += sweep((char *)calloc(100000, 1), 100000, 4096);
    printf("%d %d %d %d %d %d", seen, initialised[0]++, initialised[place % 299999 + 1]++, own++,
           rand(), fegetround());
    printf(" %d", initialised[200000]);
    fesetround(FE_UPWARD);

    std::string deed = argv[1];
    if (deed == "crash") *(volatile int *)0 = 1;
    if (deed == "fill") memset(zeroed, 1, sizeof zeroed), sweep(zeroed, 2, 1);
    if (deed == "close") fflush(stdout), close(1);
    if (deed == "reopen") fflush(stdout), fputs("anew", fopen("/dev/stdout", "w"));
    if (deed == "unmap") munmap((void *)((long)(initialised + 200000) & -4096), 4096);
    if (deed == "regrow") {
        char *grown = (char *)mremap(mapped, 1 << 20, 2 << 20, MREMAP_MAYMOVE);
        if (grown[0] != 1 || munmap(grown, 2 << 20)) return 1;
    }
    if (deed == "burn") {
        volatile long sum = 0;
        for (long i = 0; i < 3000000; i++) sum = sum + i;
    }
    if (deed == "clock") fprintf(stderr, "%ld", (long)(clock() * 1000 / CLOCKS_PER_SEC));
    if (deed == "id") {
        // The C library knows this without asking the kernel.
        pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
        pthread_mutex_lock(&lock);
        fprintf(stderr, "%d", lock.__data.__owner);
    }
    return deed == "fail" ? 3 : 0;
}
