/* What a build with -fsanitize-coverage calls. It records a run in a file that refute shares, as
 * trace.rs lays out. A shared mapping is no part of a snapshot, so a rewind leaves it alone. */

#define EDGES 8192
#define COMPARISONS 256
#define SITES (1 << 20)
enum { KNOWN = 1, REACHED = 3 };

static struct trace {
    uint32_t edges[EDGES];
    struct comparison {
        int64_t left, right;
    } comparisons[COMPARISONS];
    uint64_t base;
    uint8_t sites[SITES];
} *trace;

extern const unsigned char __executable_start[], _etext[];
static uint32_t last_block;

/* The place of a call in the program, in steps of four bytes. No two calls share one. */
#define SITE(after_call) (((uintptr_t)(after_call) - 1 - (uintptr_t)__executable_start) / 4)
#define SCATTER(site) ((uint32_t)(site) * 2654435761u >> 16)

void __sanitizer_cov_trace_pc(void) {
    if (!trace) return;
    uintptr_t site = SITE(__builtin_return_address(0));
    uint32_t block = SCATTER(site);
    trace->edges[(block ^ last_block) % EDGES]++;
    trace->sites[site % SITES] = REACHED;
    /* Halved, so that an edge differs from its reverse. */
    last_block = block >> 1;
}

static uint64_t distance(int64_t left, int64_t right) {
    return left < right ? (uint64_t)right - left : (uint64_t)left - right;
}

/* Each comparison keeps its nearest miss. */
static void compared(void *after_call, int64_t left, int64_t right) {
    if (!trace || left == right) return;
    struct comparison *kept = &trace->comparisons[SCATTER(SITE(after_call)) % COMPARISONS];
    if (kept->left == kept->right || distance(left, right) < distance(kept->left, kept->right))
        *kept = (struct comparison){left, right};
}

#define COMPARING(name, type) \
    void __sanitizer_cov_trace_##name(type a, type b) { compared(__builtin_return_address(0), a, b); }
#define OF_SIZE(size, type) COMPARING(cmp##size, type) COMPARING(const_cmp##size, type)
OF_SIZE(1, int8_t) OF_SIZE(2, int16_t) OF_SIZE(4, int32_t) OF_SIZE(8, int64_t)

/* Fractions are seldom equal to a value of the input, and each case of a switch is an edge. */
void __sanitizer_cov_trace_cmpf(void) {}
void __sanitizer_cov_trace_cmpd(void) {}
void __sanitizer_cov_trace_switch(void) {}

/* Marks every call of the first function, so that refute can tell which were never reached. */
static void survey_sites(void) {
#ifdef __x86_64__
    for (const unsigned char *at = __executable_start; at + 5 <= _etext; at++) {
        int32_t offset;
        __builtin_memcpy(&offset, at + 1, sizeof offset);
        if (*at == 0xE8 && (uintptr_t)(at + 5) + offset == (uintptr_t)__sanitizer_cov_trace_pc)
            trace->sites[SITE(at + 5) % SITES] |= KNOWN;
    }
#endif
    trace->base = (uintptr_t)__executable_start;
}

static void start_tracing(long file) {
    long access = PROT_READ | PROT_WRITE;
    void *shared = (void *)syscall(SYS_mmap, 0L, sizeof *trace, access, (long)MAP_SHARED, file, 0L);
    if (shared == MAP_FAILED) return;
    trace = shared;
    if (!trace->base) survey_sites();
}
