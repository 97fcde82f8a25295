/* Runs a program again with no new process: when it exits, its memory is put back as it was.
 *
 * That is a fresh start only if the run changed nothing but memory and files. So a
 * seccomp filter lets just those system calls through. It traps the exit, and anything else too:
 * then the run is abandoned before the call has any effect, and the program is forked from then on.
 * This is no sandbox; it only has to notice what an honest program does. */

/* Past this peak a copy exits for real, so that a large run's memory is not charged to the next. */
#define MOST_REWOUND_KIB (16 << 10)

/* Shared between the parked process and its copy, and so left alone by a rewind. */
static struct tape {
    int is_unfit;
    /* Whether the copy has gone without Rust's handler for an overflow of the stack. */
    int lacks_handler;
    uint64_t runs, spent_micros, faults;
    /* The fewest page faults of any run since the snapshot was last adapted. */
    uint64_t usual_faults;
    /* What this run has done: a bit for each file that it has open, and whether it mapped memory. */
    uint64_t open_files;
    int has_mapped;
    /* Whether runs may open files to write. Only a copy's first run can claim that, as refute is told
     * after it whether the streams can be reused as they are. */
    int writes_files;
    struct costs costs;
    void *start[5];
    char stack[1 << 16];
    struct snapshot snapshot;
} *tape;

/* Whether this process is a copy that is rewound. */
static int is_rewound;

/* Every run is charged for the work that was done before the copy was made. */
static void report(struct reply reply, uint64_t all_faults) {
    uint64_t faults = all_faults - tape->faults;
    if (!reply.status && reply.state <= UNTOUCHED) note_run(&tape->costs, reply.cpu_micros, faults, reply.memory_kib);
    reply.cpu_micros += early_micros;
    send_reply(reply);
}

#ifdef __x86_64__

/* Ends the one thread, and with it the process, by a call that the filter lets through. */
static void really_exit(long code) { syscall(SYS_exit, code); }

/* Whether a call changes only a mapping that this run made. One in the snapshot could not be put back. */
static int changes_new_mapping(long call, const greg_t *registers) {
    int is_plain_remap = call == SYS_mremap && !(registers[REG_R10] & ~MREMAP_MAYMOVE);
    return (call == SYS_munmap || call == SYS_madvise || is_plain_remap) &&
           is_in_hole(&tape->snapshot, registers[REG_RDI], registers[REG_RSI]);
}

/* Gives the CPU time of this run alone, without that of earlier runs in this process. */
static int tells_cpu_time(long call, greg_t *registers) {
    clockid_t id = registers[REG_RDI];
    if (call != SYS_clock_gettime || (id != CLOCK_PROCESS_CPUTIME_ID && id != CLOCK_THREAD_CPUTIME_ID)) return 0;
    struct timespec *time = (struct timespec *)registers[REG_RSI];
    if ((registers[REG_RAX] = own_call(call, id, (long)time, 0, 0))) return 1;
    uint64_t nanos = time->tv_sec * BILLION + time->tv_nsec - tape->spent_micros * 1000;
    *time = (struct timespec){nanos / BILLION, nanos % BILLION};
    return 1;
}

/* The sixth argument of `mmap` is an offset and cannot carry the mark, but without a file the fifth can. */
static long own_map(long start, long size, long access, long flags) {
    long result = syscall(SYS_mmap, start, size, access, flags, (long)OWN_CALL, 0L);
    /* The mark stays in its register, but the handler's return puts the program's own back. */
    return result == -1 ? -errno : result;
}

/* Makes a call that can be undone, and notes what to undo. Gives 0 for any other. */
static int makes_call(long call, greg_t *registers) {
    long first = registers[REG_RDI];
    uint64_t file = (unsigned)first < 64 ? 1ul << (unsigned)first : 0;
    if (call == SYS_openat && registers[REG_RDX] & (O_ACCMODE | O_CREAT | O_TRUNC)) {
        if (tape->runs && !tape->writes_files) return 0;
        tape->writes_files = 1;
    }
    if (call == SYS_mmap && (registers[REG_R10] & (MAP_FIXED | MAP_ANONYMOUS)) == MAP_ANONYMOUS)
        tape->has_mapped = 1;
    else if (call == SYS_close && tape->open_files & file)
        tape->open_files &= ~file;
    else if (call != SYS_openat && !changes_new_mapping(call, registers))
        return 0;
    long result = registers[REG_RAX] = call == SYS_mmap
        ? own_map(first, registers[REG_RSI], registers[REG_RDX], registers[REG_R10])
        : own_call(call, first, registers[REG_RSI], registers[REG_RDX], registers[REG_R10]);
    if (call != SYS_openat || result < 0) return 1;
    tape->open_files |= 1ul << result % 64;
    return result < 64;
}

static void rewind_after(long code) {
    struct rusage usage;
    syscall(SYS_getrusage, (long)RUSAGE_THREAD, &usage);
    /* Only the parked process can make the later runs cheaper. */
    if (usage.ru_maxrss > MOST_REWOUND_KIB || should_heed(&tape->costs, 1)) really_exit(code);
    drop_pipes();
    for (; tape->open_files; tape->open_files &= tape->open_files - 1)
        own_call(SYS_close, __builtin_ctzl(tape->open_files), 0, 0, 0);

    uint64_t spent = cpu_micros(&usage), took = spent - tape->spent_micros;
    uint64_t faults = usage.ru_minflt + usage.ru_majflt, runs = ++tape->runs;
    if (faults - tape->faults < tape->usual_faults) tape->usual_faults = faults - tape->faults;
    if (runs == 1 && !restore_with_heap(&tape->snapshot)) really_exit(code);
    /* Runs 2, 4, 8 and so on show which pages are worth keeping. */
    if (runs > 1 && !(runs & (runs - 1))) {
        restore_and_adapt(&tape->snapshot, tape->usual_faults);
        /* Runs 3 and 4 are too few to tell what is usual. */
        tape->usual_faults = runs < 4 ? 0 : UINT64_MAX;
    }
    if (runs & (runs - 1)) restore(&tape->snapshot, faults != tape->faults || tape->has_mapped);
    /* Only now, so that a job never has two programs at work at once. */
    report((struct reply){W_EXITCODE(code, 0), took, usage.ru_maxrss, spent, tape->writes_files ? READY : UNTOUCHED},
           faults);
    tape->spent_micros = spent, tape->faults = faults;
    tape->has_mapped = 0;
    if (!take_order()) really_exit(1);
    __builtin_longjmp(tape->start, 1);
}

static void on_trap(int signal, siginfo_t *trap, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (trap->si_syscall == SYS_exit_group) rewind_after(registers[REG_RDI] & 255);
    if (tells_cpu_time(trap->si_syscall, registers) || makes_call(trap->si_syscall, registers)) return;
    tape->is_unfit = 1;
    really_exit(1);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define GIVE(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define UNLESS(test, value, skipped) BPF_JUMP(BPF_JMP | BPF_##test | BPF_K, value, 0, skipped)
#define ALLOW(call) UNLESS(JEQ, SYS_##call, 1), GIVE(ALLOW)

static int set_traps(void) {
    /* A call is left out if its result would give the rewind away, as getpid() does. */
    static struct sock_filter rules[] = {
        LOAD(nr),
        ALLOW(read), ALLOW(readv), ALLOW(pread64), ALLOW(write), ALLOW(writev), ALLOW(lseek),
        ALLOW(fstat), ALLOW(newfstatat), ALLOW(statx), ALLOW(getrandom), ALLOW(futex),
        ALLOW(brk), ALLOW(poll), ALLOW(rt_sigreturn), ALLOW(exit),
        UNLESS(JEQ, SYS_mmap, 4), LOAD(args[4]), UNLESS(JEQ, OWN_CALL, 1), GIVE(ALLOW), GIVE(TRAP),
        /* Rust ignores SIGPIPE. A dialogue in which that would matter is held again, cold. */
        UNLESS(JEQ, SYS_rt_sigaction, 4), LOAD(args[0]), UNLESS(JEQ, SIGPIPE, 1), GIVE(ERRNO), GIVE(TRAP),
        UNLESS(JEQ, SYS_getrusage, 3), LOAD(args[0]), UNLESS(JEQ, RUSAGE_THREAD, 1), GIVE(ALLOW),
        LOAD(args[5]), UNLESS(JEQ, OWN_CALL, 1), GIVE(ALLOW),
        GIVE(TRAP),
    };
    struct sock_fprog filter = {COUNT(rules), rules};
    stack_t stack = {.ss_sp = tape->stack, .ss_size = sizeof tape->stack};
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    /* Without the flag, an older kernel slows the program down to guard against speculation. */
    long flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    return !syscall(SYS_sigaltstack, &stack, 0L) && !sigaction(SIGSYS, &action, 0) &&
           !syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) &&
           !syscall(SYS_seccomp, (long)SECCOMP_SET_MODE_FILTER, flags, &filter);
}

/* Returns now, and again with a new order after each run. */
static void rewind_to_here(void) {
    is_rewound = 1;
    tape->usual_faults = 0;
    if (__builtin_setjmp(tape->start)) return;
    if (take_snapshot(&tape->snapshot) && set_traps()) return;
    take_pipes(); /* Or the next order would get this one's. */
    tape->is_unfit = 1;
    really_exit(1);
}

#else

static void rewind_to_here(void) {
    take_pipes();
    tape->is_unfit = 1;
    _exit(1);
}

#endif
