/* Before `main`, Rust looks for its stack in /proc, and sets a handler to report an overflow unless
 * there is one. A rewind could not undo that, and it would end the early work at once. Rust does
 * without both if it is answered as here, and park.c deals with a run that then needs the handler. */

/* Whether the parked process itself has gone without the handler, and with it every later copy. */
static int lacks_handler_for_good;

/* Only a Rust program has this. */
extern void rust_eh_personality(void) __attribute__((weak));

static int spares_handler(void) { return rust_eh_personality && (is_rewound || is_doing_early_work); }

extern int __real_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);
int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return spares_handler() ? ENOENT : __real_pthread_getattr_np(thread, attributes);
}

extern int __real_sigaction(int signal, const struct sigaction *action, struct sigaction *old);
int __wrap_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    int asks_for_handler = !action && old && (signal == SIGSEGV || signal == SIGBUS);
    if (!asks_for_handler || !spares_handler()) return __real_sigaction(signal, action, old);
    old->sa_handler = SIG_IGN;
    tape->lacks_handler = 1;
    lacks_handler_for_good = is_doing_early_work;
    return 0;
}
