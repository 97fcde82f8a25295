/* Does a program's early work, such as a sieve, once for all its runs.
 *
 * The parked process runs the program itself, and parks again at the first thing that could differ
 * between two runs: a system call for anything but memory, or a look at the clock. That is usually
 * the first read of the input. Each copy goes on from there, and makes that call. */

static void serve_orders(void);

/* std::random_device asks the processor, with no system call. A program that uses it links it in. */
extern unsigned __real__ZNSt13random_device9_M_getvalEv(void *) __attribute__((weak));
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device) {
    end_early_work();
    return __real__ZNSt13random_device9_M_getvalEv(device);
}

#ifdef __x86_64__

/* From Linux 5.11 on, a process can have its own system calls sent to it as signals. */
#define SET_DISPATCH 59
static volatile char is_dispatching;

/* The handler keeps off the program's stack, where it would change what unset variables hold. The
 * flag lets a copy choose another stack for signals while it is still on this one. */
#define DISARMS_ITSELF ((int)(1u << 31))
static char early_stack[1 << 16];

/* A sanitizer has signal handlers of its own. */
extern void __asan_init(void) __attribute__((weak));

/* A handler ends with a system call too, which is let through only from this piece of code. */
__asm__(".pushsection .text; refute_return: mov $15, %eax; syscall; nop; refute_return_end: .popsection");
extern const char refute_return[] __attribute__((visibility("hidden")));
extern const char refute_return_end[] __attribute__((visibility("hidden")));

static void set_handler(long signal, void *handler) {
    unsigned long has_own_return = 0x04000000;
    struct {
        void *handler;
        unsigned long flags;
        const void *restorer;
        uint64_t mask;
    } action = {handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | has_own_return, refute_return, 0};
    syscall(SYS_rt_sigaction, signal, &action, 0L, sizeof action.mask);
}

static void stop_watching(void) {
    syscall(SYS_prctl, (long)SET_DISPATCH, 0L, 0L, 0L, 0L);
    syscall(SYS_prctl, (long)PR_SET_TSC, (long)PR_TSC_ENABLE, 0L, 0L, 0L);
    set_handler(SIGSYS, SIG_DFL);
    set_handler(SIGSEGV, SIG_DFL);
    is_doing_early_work = 0;
}

static int is_for_memory(long call, const greg_t *registers) {
    long private_memory = MAP_PRIVATE | MAP_ANONYMOUS;
    if (call == SYS_mmap) return (registers[REG_R10] & (private_memory | MAP_SHARED)) == private_memory;
    /* The C library wakes any waiters after it has set something up, though there are none. */
    if (call == SYS_futex) return (registers[REG_RSI] & 127) == 1;
    return call == SYS_brk || call == SYS_munmap || call == SYS_mremap || call == SYS_madvise;
}

/* Before `main`, Rust checks that its three streams are open, and ignores SIGPIPE. */
static int is_rusts_setup(long call, const greg_t *registers) {
    if (call == SYS_rt_sigaction) return registers[REG_RDI] == SIGPIPE;
    if (call != SYS_poll || registers[REG_RSI] != 3 || (int)registers[REG_RDX]) return 0;
    const struct pollfd *streams = (struct pollfd *)registers[REG_RDI];
    return !(streams[0].events | streams[1].events | streams[2].events);
}

static uint64_t own_micros(void) {
    struct rusage usage;
    syscall(SYS_getrusage, (long)RUSAGE_SELF, &usage);
    return cpu_micros(&usage);
}

/* SIGSYS comes for a system call, and SIGSEGV for a look at the processor's clock. */
static void on_early_trap(int signal, siginfo_t *trap, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    int error = errno;
    is_dispatching = 0;
    long call = trap->si_syscall;
    if (signal == SIGSYS && (is_for_memory(call, registers) || is_rusts_setup(call, registers))) {
        long result = syscall(call, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                              registers[REG_R10], registers[REG_R8], registers[REG_R9]);
        registers[REG_RAX] = result == -1 ? -errno : result;
        is_dispatching = 1;
    } else {
        if (signal == SIGSYS) registers[REG_RAX] = call, registers[REG_RIP] -= 2;
        stop_watching();
        early_micros = own_micros() - early_micros;
        serve_orders();
        /* Or the handler's return would bring this stack back. */
        own_call(SYS_sigaltstack, 0, (long)&((ucontext_t *)context)->uc_stack, 0, 0);
    }
    errno = error;
}

/* Says whether the caller should return into the program. Its arguments and its seeded clock change
 * from run to run, so a program that has either cannot start early. */
static int begin_early_work(void) {
    if (order.arg_count || order.flags & HAS_CLOCK  || __asan_init) return 0;
    /* The first block makes the C library ask for a random number. */
    void *volatile block = __real_malloc(1);
    __builtin_free(block);
    set_handler(SIGSYS, on_early_trap);
    set_handler(SIGSEGV, on_early_trap);
    uint64_t started = own_micros();
    stack_t stack = {.ss_sp = early_stack, .ss_flags = DISARMS_ITSELF, .ss_size = sizeof early_stack};
    if (syscall(SYS_sigaltstack, &stack, 0L) ||
        syscall(SYS_prctl, (long)SET_DISPATCH, 1L, refute_return, refute_return_end - refute_return, &is_dispatching) ||
        syscall(SYS_prctl, (long)PR_SET_TSC, (long)PR_TSC_SIGSEGV, 0L, 0L, 0L)) {
        stop_watching();
        return 0;
    }
    early_micros = started;
    errno = 0;
    return is_dispatching = is_doing_early_work = 1;
}

#else

static int begin_early_work(void) { return 0; }

#endif
