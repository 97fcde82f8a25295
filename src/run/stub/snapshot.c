/* A snapshot of this process's memory, which can be put back in a few microseconds.
 *
 * Pages that have been written are copied out and back. The other writable ones are dropped, so
 * that they come back zeroed or from the program's file, and the holes between mappings are
 * unmapped. A huge array that a run barely touches therefore costs next to nothing. */

#define PAGE 4096
#define MOST_SPANS 128
/* What the early work wrote is copied in each run. Past this, a fork is quicker. */
#define MOST_EARLY (1024 * PAGE)
#define MOST_ADDED (256 * PAGE)
#define MOST_HEAP_KEPT (256 * PAGE)
/* Surveying more would be slow. This also rules out a sanitizer's shadow memory. */
#define MOST_WRITABLE (2ul << 30)

struct spans {
    unsigned count;
    struct span {
        uintptr_t start, end;
    } at[MOST_SPANS];
};

struct plan {
    struct spans copied, dropped;
};

/* It has to lie in shared memory, which is no part of a snapshot. */
struct snapshot {
    uintptr_t heap_end, most_copied;
    long page_map;
    struct spans writable, holes;
    struct plan plan, next_plan;
    union {
        char maps[1 << 16];
        uint64_t pages[1 << 13];
    } buffer;
    char contents[MOST_EARLY + MOST_ADDED];
};

#ifdef __x86_64__

/* Whether nothing was mapped in this range when the snapshot was taken. */
static int is_in_hole(const struct snapshot *it, uintptr_t start, uintptr_t size) {
    for (unsigned i = 0; i < it->holes.count; i++) {
        struct span hole = it->holes.at[i];
        if (hole.start <= start && start < hole.end) return size <= hole.end - start;
    }
    return 0;
}

/* Adds a span, joined to the last one if they touch. Like those below, gives 0 if it cannot. */
static int add_span(struct spans *spans, uintptr_t start, uintptr_t end) {
    if (spans->count && spans->at[spans->count - 1].end == start)
        spans->at[spans->count - 1].end = end;
    else if (spans->count < MOST_SPANS)
        spans->at[spans->count++] = (struct span){start, end};
    else
        return 0;
    return 1;
}

static uintptr_t total_size(const struct spans *spans) {
    uintptr_t size = 0;
    for (unsigned i = 0; i < spans->count; i++) size += spans->at[i].end - spans->at[i].start;
    return size;
}

/* Reads a number in hexadecimal, and steps over the character after it. */
static uintptr_t take_address(const char **text) {
    uintptr_t address = 0;
    for (char c; (c = *(*text)++) >= '0';) address = address * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
    return address;
}

/* Finds the writable mappings and the holes, from lines such as "4c5000-4cb000 rw-p ...". */
static int read_maps(struct snapshot *it) {
    long file = own_call(SYS_openat, AT_FDCWD, (long)"/proc/self/maps", O_RDONLY, 0), size = 0, got;
    char *text = it->buffer.maps;
    while ((got = syscall(SYS_read, file, text + size, sizeof it->buffer - size)) > 0) size += got;
    own_call(SYS_close, file, 0, 0, 0);
    if (got < 0 || size == (long)sizeof it->buffer) return 0;

    it->writable.count = it->holes.count = 0;
    uintptr_t last_end = 0;
    for (const char *line = text; line < text + size;) {
        uintptr_t start = take_address(&line), end = take_address(&line);
        if ((intptr_t)start < 0) break; /* The kernel's. */
        if (last_end && last_end < start && !add_span(&it->holes, last_end, start)) return 0;
        if (line[1] == 'w' && line[3] == 'p' && !add_span(&it->writable, start, end)) return 0;
        last_end = end;
        while (*line++ != '\n') {}
    }
    return total_size(&it->writable) <= MOST_WRITABLE;
}

/* Plans to copy the pages that have been written by now, and to drop the others. */
static int survey(struct snapshot *it, struct plan *plan) {
    plan->copied.count = plan->dropped.count = 0;
    for (unsigned i = 0; i < it->writable.count; i++)
        for (uintptr_t page = it->writable.at[i].start, end = it->writable.at[i].end; page < end;) {
            uintptr_t count = (end - page) / PAGE;
            if (count > COUNT(it->buffer.pages)) count = COUNT(it->buffer.pages);
            long size = count * 8, place = page / PAGE * 8;
            if (syscall(SYS_pread64, it->page_map, it->buffer.pages, size, place) != size) return 0;
            for (uintptr_t k = 0; k < count; k++, page += PAGE) {
                /* The top bits say: present, swapped out, a file's. See proc_pid_pagemap(5). */
                unsigned state = it->buffer.pages[k] >> 61;
                int is_written = state && !(state & 1);
                if (!add_span(is_written ? &plan->copied : &plan->dropped, page, page + PAGE))
                    return 0;
            }
        }
    return total_size(&plan->copied) <= it->most_copied;
}

static void copy_out(struct snapshot *it) {
    char *next = it->contents;
    for (unsigned i = 0; i < it->plan.copied.count; i++) {
        struct span span = it->plan.copied.at[i];
        __builtin_memcpy(next, (void *)span.start, span.end - span.start);
        next += span.end - span.start;
    }
}

static int take_snapshot(struct snapshot *it) {
    it->page_map = syscall(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    it->heap_end = syscall(SYS_brk, 0L);
    it->most_copied = MOST_EARLY;
    if (!read_maps(it) || !survey(it, &it->plan)) return 0;
    it->most_copied = total_size(&it->plan.copied) + MOST_ADDED;
    copy_out(it);
    return 1;
}

/* The caller's stack has to be in shared memory too. A run that had no page fault and made no
 * mapping has touched only the pages that are copied, and so `has_spread` is false for it. */
static void restore(struct snapshot *it, int has_spread) {
    syscall(SYS_brk, it->heap_end);
    for (unsigned i = 0; has_spread && i < it->holes.count; i++) {
        struct span span = it->holes.at[i];
        own_call(SYS_munmap, span.start, span.end - span.start, 0, 0);
    }
    for (unsigned i = 0; has_spread && i < it->plan.dropped.count; i++) {
        struct span span = it->plan.dropped.at[i];
        own_call(SYS_madvise, span.start, span.end - span.start, MADV_DONTNEED, 0);
    }
    const char *next = it->contents;
    for (unsigned i = 0; i < it->plan.copied.count; i++) {
        struct span span = it->plan.copied.at[i];
        __builtin_memcpy((void *)span.start, next, span.end - span.start);
        next += span.end - span.start;
    }
}

/* Restores, and from now on copies the pages that the last run wrote, which spares their faults. */
static void restore_and_adapt(struct snapshot *it) {
    int fits = survey(it, &it->next_plan);
    restore(it, 1);
    if (!fits) return;
    it->plan = it->next_plan;
    copy_out(it);
}

/* Restores, but leaves the heap as large as the run made it. The C library will ask for that room
 * again, and find it there and zeroed. Gives 0 if the snapshot is spoilt. */
static int restore_with_heap(struct snapshot *it) {
    uintptr_t end = syscall(SYS_brk, 0L);
    restore(it, 1);
    if (end - it->heap_end - 1 >= MOST_HEAP_KEPT) return 1;
    it->heap_end = syscall(SYS_brk, end);
    if (!read_maps(it) || !survey(it, &it->plan)) return 0;
    copy_out(it);
    return 1;
}

#endif
