/* The files of this folder, joined in the order that warm.rs gives, are linked into C, C++ and Rust
 * programs for warm starts, a seeded clock, filled memory and tracing.
 *
 * Contest code has globals called `read`, `write` or `time`, which would capture our calls, so
 * they go through syscall() and names that are reserved for the C library. */

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Other C libraries do not hand argv to constructors, and the layouts here assume 64 bits. */
#if !defined(__linux__) || !defined(__GLIBC__) || !defined(__LP64__)
#error "warm starts need 64-bit Linux with glibc"
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
