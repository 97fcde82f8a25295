/* Learns what even a program's cheapest run costs, and gives it huge pages if that fills much memory.
 * Page faults are most of such a run. A large array that is barely touched keeps its small pages. */

/* The first runs of a process also pay for its snapshot, so a small cost has to show more often. */
#define COSTLY_MICROS 500
#define COSTLY_REWOUND_MICROS 120
#define COSTLY_RUNS 6
#define VERY_COSTLY_MICROS 10000
#define VERY_COSTLY_RUNS 2
#define LEAST_HUGE_BYTES (4ul << 20)

struct costs {
    uint64_t runs, cheap_runs, least_micros, least_faults, least_kib;
    int are_heeded;
};

/* How many more bytes may get huge pages. */
static size_t huge_room;

extern char __bss_start[], _end[];

static void note_run(struct costs *costs, uint64_t micros, uint64_t faults, uint64_t kib) {
    if (!costs->runs || kib < costs->least_kib) costs->least_kib = kib;
    if (!costs->runs || micros < costs->least_micros) costs->least_micros = micros;
    if (!costs->runs || faults < costs->least_faults) costs->least_faults = faults;
    costs->cheap_runs += micros <= COSTLY_REWOUND_MICROS;
    costs->runs++;
}

/* The kernel may count a part of one rewound run to the next, so a few of those may seem cheap. */
static int should_heed(const struct costs *costs, int is_rewinding) {
    uint64_t enough = costs->least_micros > VERY_COSTLY_MICROS ? VERY_COSTLY_RUNS : COSTLY_RUNS;
    int is_costly = is_rewinding ? costs->cheap_runs * 4 <= costs->runs : costs->least_micros > COSTLY_MICROS;
    return !costs->are_heeded && costs->runs >= enough && is_costly;
}

static void prefer_huge_pages(void *block, size_t size) {
    if (size < LEAST_HUGE_BYTES || size > huge_room) return;
    huge_room -= size;
    uintptr_t start = (uintptr_t)block & -4096ul;
    own_call(SYS_madvise, start, (uintptr_t)block + size - start, MADV_HUGEPAGE, 0);
}

/* Huge pages cover at most half as much again as every run touched. */
static void heed(struct costs *costs, int is_rewinding) {
    costs->are_heeded = 1;
    huge_room = costs->least_faults * 4096 * 3 / 2;
    /* Memory that is only read does not count as resident. A rewind keeps it, and its small pages
     * are all one page of zeros, which stays in the processor's cache. */
    if (is_rewinding && costs->least_kib < LEAST_HUGE_BYTES >> 10) huge_room = 0;
    prefer_huge_pages(__bss_start, _end - __bss_start);
}
