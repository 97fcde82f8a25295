/* A clock that follows the seed, so that `srand(time(0))` gives another input on each run. */

#define BILLION 1000000000

static int clock_is_seeded;
static uint64_t clock_seed;
static int is_doing_early_work;
/* The CPU time of the early work, which every run counts as its own. */
static uint64_t early_micros;

/* Has early.c stop here, although what follows may make no system call. */
static void end_early_work(void) {
    if (is_doing_early_work) syscall(SYS_getpid);
}

extern int __real_clock_gettime(clockid_t id, struct timespec *now);

/* A seeded clock first reads a value that depends on the seed alone, then runs as usual. */
int __wrap_clock_gettime(clockid_t id, struct timespec *now) {
    static int64_t first;
    end_early_work();
    if (id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID) {
        if (__real_clock_gettime(id, now)) return -1;
        uint64_t nanos = now->tv_nsec + early_micros * 1000;
        *now = (struct timespec){now->tv_sec + nanos / BILLION, nanos % BILLION};
        return 0;
    }
    if (!clock_is_seeded || (id != CLOCK_REALTIME && id != CLOCK_MONOTONIC))
        return __real_clock_gettime(id, now);

    __real_clock_gettime(CLOCK_MONOTONIC, now);
    int64_t real = now->tv_sec * BILLION + now->tv_nsec;
    if (!first) first = real;
    /* Programs seed from seconds or from their fraction, so both have to vary. */
    int64_t nanos = clock_seed * 0x9E3779B97F4A7C15u % BILLION + (real - first);
    now->tv_sec = BILLION + clock_seed % 1000000007 + nanos / BILLION;
    now->tv_nsec = nanos % BILLION;
    return 0;
}

clock_t __wrap_clock(void) {
    struct timespec now;
    if (__wrap_clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now)) return -1;
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (BILLION / CLOCKS_PER_SEC);
}

int __wrap_gettimeofday(struct timeval *result, void *zone) {
    struct timespec now;
    (void)zone;
    __wrap_clock_gettime(CLOCK_REALTIME, &now);
    if (result) *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

time_t __wrap_time(time_t *result) {
    struct timespec now;
    __wrap_clock_gettime(CLOCK_REALTIME, &now);
    if (result) *result = now.tv_sec;
    return now.tv_sec;
}
