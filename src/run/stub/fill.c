/* Fills fresh stack and heap with a pattern. Such memory is often zero by luck, which hides a
 * variable that was never set.
 *
 * Memory that a program reserves but never touches costs it nothing, and has to stay that way. So
 * only so much is filled, which rules out the C library's M_PERTURB. executable.rs allows for it. */

/* Large and positive as a number of any type, and no valid address. */
#define PATTERN 0x5B
#define MOST_STACK_FILLED (1ul << 20)
#define MOST_BLOCK_FILLED (256ul << 10)
#define MOST_HEAP_FILLED (4l << 20)

static size_t stack_to_fill;
static long heap_to_fill;

extern void *__real_malloc(size_t size);

__attribute__((noinline)) static void *unfilled_block(size_t size) {
    void *block = __real_malloc(size);
    if (block) prefer_huge_pages(block, size);
    return block;
}

/* In a static build this also serves `new`. */
void *__wrap_malloc(size_t size) {
    if (__atomic_load_n(&heap_to_fill, __ATOMIC_RELAXED) <= 0) return unfilled_block(size);
    void *block = __real_malloc(size);
    if (!block) return 0;
    if (size > MOST_BLOCK_FILLED) size = MOST_BLOCK_FILLED;
    __atomic_fetch_sub(&heap_to_fill, (long)size, __ATOMIC_RELAXED);
    return __builtin_memset(block, PATTERN, size);
}

/* Called once in a process, as a program that is being rewound may not ask for its limits. */
static void plan_filling(void) {
    struct rlimit stack = {0, 0};
    syscall(SYS_prlimit64, 0L, (long)RLIMIT_STACK, 0L, &stack);
    stack_to_fill = stack.rlim_cur / 4 < MOST_STACK_FILLED ? stack.rlim_cur / 4 : MOST_STACK_FILLED;
}

/* The program's own frames will lie where this function's does. */
__attribute__((noinline)) static void fill_stack(void) {
    char *below = __builtin_alloca(stack_to_fill);
    __builtin_memset(below, PATTERN, stack_to_fill);
    /* Or the compiler would drop stores that nothing reads. */
    __asm__ volatile("" : : "r"(below) : "memory");
}

static void fill_memory(void) {
    fill_stack();
    heap_to_fill = MOST_HEAP_FILLED;
}

extern int __real_main(int argc, char **argv, char **envp);

/* Constructors have used the stack since it was filled, and have left zeros where `main` will lie. */
__attribute__((noinline)) static int main_on_filled_stack(int argc, char **argv, char **envp) {
    fill_stack();
    /* This steps over the top of that call's frame, which it cannot fill. */
    volatile size_t step = 256;
    char *gap = __builtin_alloca(step);
    int status = __real_main(argc, argv, envp);
    __asm__ volatile("" : : "r"(gap) : "memory");
    return status;
}

int __wrap_main(int argc, char **argv, char **envp) {
    return stack_to_fill ? main_on_filled_stack(argc, argv, envp) : __real_main(argc, argv, envp);
}
