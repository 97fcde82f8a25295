/* Runs before the user's code, and does what refute asks through the environment, if anything. */

/* Returns what follows `prefix` in the environment, and hides it from the program's children. */
static char *take_variable(char **envp, const char *prefix) {
    for (; *envp; envp++) {
        int i = 0;
        while (prefix[i] && prefix[i] == (*envp)[i]) i++;
        if (prefix[i]) continue;
        **envp = '_';
        return *envp + i;
    }
    return 0;
}

/* Reads a number, and steps over the character after it. */
static uint64_t take_number(char **text) {
    uint64_t number = 0;
    for (char c; (c = *(*text)++) >= '0' && c <= '9';) number = number * 10 + (c - '0');
    return number;
}

/* Priorities below 100 belong to the runtime libraries, and those above it to the user. Compilers
 * warn of 100 itself, each under a name that the other may not know. */
#pragma GCC diagnostic ignored "-Wpragmas"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#endif
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((constructor(100))) static void start(int argc, char **argv, char **envp) {
    char *seed = take_variable(envp, "REFUTE_CLOCK=");
    char *pipes = take_variable(envp, "REFUTE_PIPES=");
    char *fills = take_variable(envp, "REFUTE_FILL=");
    char *traces = take_variable(envp, "REFUTE_TRACE=");
    if (traces) start_tracing(take_number(&traces));
    if (fills) plan_filling();
    if (seed) {
        clock_is_seeded = 1;
        clock_seed = take_number(&seed);
    }
    if (pipes) {
        orders = take_number(&pipes);
        replies = take_number(&pipes);
        shared_file = take_number(&pipes);
        pipes_socket = take_number(&pipes);
        park(argc, argv);
    }
    if (fills) fill_memory();
}
