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
static struct reply await(pid_t copy, int is_rewinding) {
    int status;
    struct rusage usage;
    if (copy < 0 || syscall(SYS_wait4, copy, &status, 0, &usage) != copy) _exit(1);
    /* The handler that it went without would have made another ending of this. */
    if (is_rewinding && tape->lacks_handler && WTERMSIG(status) == SIGSEGV) tape->is_unfit = 1;
    if (is_rewinding && tape->is_unfit) return (struct reply){.state = AGAIN};
    /* Whatever the copy left running is our child by now. */
    if (syscall(SYS_wait4, -1, 0, WNOHANG | __WALL, 0) >= 0) return (struct reply){.state = UNFIT};
    uint64_t spent = cpu_micros(&usage), earlier = tape->spent_micros;
    return (struct reply){status, spent > earlier ? spent - earlier : 0, usage.ru_maxrss, 0, READY};
}

static void follow_order(int argc, char **argv) {
    take_pipes();
    clock_is_seeded = order.flags & HAS_CLOCK;
    clock_seed = order.clock;
    char *next = order.args;
    for (int i = argc - order.arg_count; i < argc; i++)
        for (argv[i] = next; *next++;) {}
    errno = 0;
}

/* Returns once for each order, in a process that is as good as new. */
static void park(int argc, char **argv) {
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

    while (take_order()) {
        int is_rewinding = !tape->is_unfit;
        tape->runs = tape->spent_micros = tape->open_files = 0;
        pid_t copy = fork_quickly();
        if (copy != 0) {
            send_reply(await(copy, is_rewinding));
            continue;
        }
        syscall(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
        if (is_rewinding) {
            rewind_to_here();
        } else {
            syscall(SYS_close, orders);
            syscall(SYS_close, replies);
        }
        follow_order(argc, argv);
        return;
    }
    _exit(1);
}
