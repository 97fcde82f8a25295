/* This side of the conversation that warm.rs describes. */

enum state { READY, UNTOUCHED, WORN_OUT, AGAIN, UNFIT };

struct reply {
    uint64_t status, cpu_micros, memory_kib, spent_micros, state;
};

enum { HAS_CLOCK = 1, HAS_PIPES = 2 };

static struct order {
    uint64_t flags, clock, arg_count;
    char args[4096 - 3 * 8]; /* Each ends with a zero byte. */
} order;

static long orders, replies, shared_file, pipes_socket;

/* As a call's sixth argument, this tells the filter in rewind.c that the call is our own. */
#define OWN_CALL 0x52454655

/* The mark is wiped, or a later call of the program's might carry it by chance. */
static long own_call(long number, long first, long second, long third, long fourth) {
#ifdef __x86_64__
    __asm__ volatile("mov %4, %%r10; mov %5, %%r9d; syscall; xor %%r9d, %%r9d"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(fourth), "i"(OWN_CALL)
                     : "rcx", "r9", "r10", "r11", "cc", "memory");
    return number;
#else
    return syscall(number, first, second, third, fourth);
#endif
}

/* The other side of a dialogue learns that a run has ended when its pipes close. */
static void drop_pipes(void) {
    for (long file = 0; file < 2 && order.flags & HAS_PIPES; file++) own_call(SYS_close, file, 0, 0, 0);
}

/* Files that arrive get the lowest free numbers, which are those of standard input and output. */
static void take_pipes(void) {
    if (!(order.flags & HAS_PIPES)) return;
    drop_pipes();
    long room[CMSG_SPACE(2 * sizeof(int)) / sizeof(long)], byte;
    struct iovec part = {&byte, 1};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = room, .msg_controllen = sizeof room};
    own_call(SYS_recvmsg, pipes_socket, (long)&message, 0, 0);
}

static int take_order(void) { return syscall(SYS_read, orders, &order, sizeof order) > 0; }

static void send_reply(struct reply reply) { syscall(SYS_write, replies, &reply, sizeof reply); }

static uint64_t cpu_micros(const struct rusage *usage) {
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 + usage->ru_utime.tv_usec +
           usage->ru_stime.tv_usec;
}
