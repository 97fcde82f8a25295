/* Waits before any of the user's code, and forks a copy for each order. A copy that can be rewound
 * takes further orders itself, for as long as it lives. */

#if __GLIBC_PREREQ(2, 34)
#define fork_quickly _Fork /* Skips bookkeeping for threads, of which there are none yet. */
#else
extern pid_t __fork(void);
#define fork_quickly __fork
#endif

/* std::ios_base::Init's constructor and destructor, if the program uses iostreams. */
extern void _ZNSt8ios_base4InitC1Ev(void *) __attribute__((weak));
extern void _ZNSt8ios_base4InitD1Ev(void *) __attribute__((weak));

/* Builds the locale and the standard streams once for all copies. This reads no input. */
static void prepare_iostreams(void) {
    char init;
    if (!_ZNSt8ios_base4InitC1Ev || !_ZNSt8ios_base4InitD1Ev) return;
    _ZNSt8ios_base4InitC1Ev(&init);
    _ZNSt8ios_base4InitD1Ev(&init); /* Or the program's own would not be last, and not flush. */
}

/* The reply to the order that `copy` ends on. */
static struct reply await(pid_t copy, int is_rewinding, struct rusage *usage) {
    int status;
    if (copy < 0 || syscall(SYS_wait4, copy, &status, 0, usage) != copy) _exit(1);
    /* The handler that it went without would have made another ending of this. */
    if (lacks_handler_for_good && WTERMSIG(status) == SIGSEGV) return (struct reply){.state = UNFIT};
    if (is_rewinding && tape->lacks_handler && WTERMSIG(status) == SIGSEGV) tape->is_unfit = 1;
    if (is_rewinding && tape->is_unfit) return (struct reply){.state = AGAIN};
    /* Whatever the copy left running is our child by now. */
    if (syscall(SYS_wait4, -1, 0, WNOHANG | __WALL, 0) >= 0) return (struct reply){.state = UNFIT};
    uint64_t spent = cpu_micros(usage), earlier = tape->spent_micros;
    return (struct reply){status, spent > earlier ? spent - earlier : 0, usage->ru_maxrss, 0, READY};
}

static int argument_count;
static char **arguments;

static void follow_order(void) {
    take_pipes();
    clock_is_seeded = order.flags & HAS_CLOCK;
    clock_seed = order.clock;
    char *next = order.args;
    for (int i = argument_count - order.arg_count; i < argument_count; i++)
        for (arguments[i] = next; *next++;) {}
    errno = 0;
}

/* Returns once for each order, in a process that is as good as new; and once to do the early work. */
static void serve_orders(void) {
    while (take_order()) {
        int is_rewinding = !tape->is_unfit;
        tape->runs = tape->faults = tape->spent_micros = tape->open_files = 0;
        pid_t copy = fork_quickly();
        if (copy != 0) {
            struct rusage usage;
            struct reply reply = await(copy, is_rewinding, &usage);
            report(reply, usage.ru_minflt + usage.ru_majflt);
            if (!should_heed(&tape->costs, !tape->is_unfit)) continue;
            heed(&tape->costs, !tape->is_unfit);
            if (begin_early_work()) return;
            continue;
        }
        syscall(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
        if (is_rewinding) {
            rewind_to_here();
        } else {
            syscall(SYS_close, orders);
            syscall(SYS_close, replies);
        }
        follow_order();
        return;
    }
    _exit(1);
}

/* Its frame is kept out of the caller's, which fill.c cannot reach. */
__attribute__((noinline)) static void park(int argc, char **argv) {
    argument_count = argc, arguments = argv;
    /* The sandbox allows no shared memory but a file's. */
    if (syscall(SYS_ftruncate, shared_file, sizeof *tape)) _exit(1);
    long access = PROT_READ | PROT_WRITE, sharing = MAP_SHARED;
    tape = (struct tape *)syscall(SYS_mmap, 0L, sizeof *tape, access, sharing, shared_file, 0L);
    syscall(SYS_close, shared_file);
    if (tape == MAP_FAILED) _exit(1);
    syscall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
    prepare_iostreams();
    uint64_t greeting[] = {syscall(SYS_getpid), 0};
    syscall(SYS_write, replies, greeting, sizeof greeting);
    serve_orders();
}
