/* Goes before every source that is built with sanitizers. */

/* A precompiled header may hold this file already. */
#ifndef REFUTE_SANITIZE_H
#define REFUTE_SANITIZE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Contest programs leak on purpose. Handling aborts gives a stack trace for a failed assertion, an
 * uncaught exception and a container check too. */
__attribute__((weak)) const char *__asan_default_options(void) {
    return "detect_leaks=0:handle_abort=1:handle_sigill=1:alloc_dealloc_mismatch=0:"
           "quarantine_size_mb=64:print_legend=0:color=never";
}

__attribute__((weak)) const char *__ubsan_default_options(void) {
    return "print_stacktrace=1:color=never";
}

#ifdef __cplusplus
}

#if __has_include(<debug/debug.h>)
#include <debug/debug.h>

/* libstdc++ checks the whole range on each binary search and heap operation, which would make a
 * right solution quadratic. Only short ranges keep those checks. */
#define REFUTE_IF_SHORT(check, first, last, ...) \
    if (std::distance(first, last) <= 32) { __glibcxx_check_##check(first, last, ##__VA_ARGS__); }

#undef __glibcxx_requires_heap
#undef __glibcxx_requires_heap_pred
#undef __glibcxx_requires_partitioned_lower
#undef __glibcxx_requires_partitioned_lower_pred
#undef __glibcxx_requires_partitioned_upper
#undef __glibcxx_requires_partitioned_upper_pred
#define __glibcxx_requires_heap(...) REFUTE_IF_SHORT(heap, __VA_ARGS__)
#define __glibcxx_requires_heap_pred(...) REFUTE_IF_SHORT(heap_pred, __VA_ARGS__)
#define __glibcxx_requires_partitioned_lower(...) REFUTE_IF_SHORT(partitioned_lower, __VA_ARGS__)
#define __glibcxx_requires_partitioned_upper(...) REFUTE_IF_SHORT(partitioned_upper, __VA_ARGS__)
#define __glibcxx_requires_partitioned_lower_pred(...) \
    REFUTE_IF_SHORT(partitioned_lower_pred, __VA_ARGS__)
#define __glibcxx_requires_partitioned_upper_pred(...) \
    REFUTE_IF_SHORT(partitioned_upper_pred, __VA_ARGS__)
#endif
#endif
#endif
