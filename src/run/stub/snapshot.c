/* A snapshot of this process's memory, which can be put back in a few microseconds.
 *
 * Pages that have been written are copied out and back. The other writable ones are dropped, so
 * that they come back zeroed or from the program's file, and the holes between mappings are
 * unmapped. A huge array that a run barely touches therefore costs next to nothing. Pages that runs
 * only read, as the destructor of an array of empty vectors does, stay as long as nothing writes them. */

#define PAGE 4096
#define MOST_SPANS 128
/* What the early work wrote is copied in each run. Past this, a fork is quicker. */
#define MOST_EARLY (1024 * PAGE)
/* Any run may add this much to the pages that are kept. More is kept only if every run needs it. */
#define MOST_ADDED (256 * PAGE)
#define MOST_COPIED (3072 * PAGE)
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
    struct spans copied, read, dropped;
};

/* A page is inherited while it is still the parked process's own, which no run has written. */
enum page_state { FILLED, BLANK, INHERITED };

/* It has to lie in shared memory, which is no part of a snapshot. */
struct snapshot {
    uintptr_t heap_end, most_kept;
    long page_map;
    struct spans writable, holes;
    struct plan plan, next_plan;
    union {
        char maps[1 << 16];
        uint64_t pages[1 << 13];
    } buffer;
    /* For each page that is copied, its `page_state`. Those that are not blank are in `contents`. */
    char states[MOST_COPIED / PAGE];
    char contents[MOST_COPIED];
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

/* Bits of a page's entry in the page map. See proc_pid_pagemap(5). */
#define IS_PRESENT (1ul << 63)
#define IS_SWAPPED (1ul << 62)
#define IS_FILES (1ul << 61)
#define IS_EXCLUSIVE (1ul << 56)

/* Reads the entries of as many pages from `start` on as the buffer holds, and gives their number. */
static uintptr_t read_page_map(struct snapshot *it, uintptr_t start, uintptr_t end) {
    uintptr_t count = (end - start) / PAGE;
    if (count > COUNT(it->buffer.pages)) count = COUNT(it->buffer.pages);
    long size = count * 8, place = start / PAGE * 8;
    return syscall(SYS_pread64, it->page_map, it->buffer.pages, size, place) == size ? count : 0;
}

static int is_anonymous(uint64_t entry) { return entry & (IS_PRESENT | IS_SWAPPED) && !(entry & IS_FILES); }

/* After the snapshot, which copies every anonymous page, the only shared one is the kernel's page of zeros. */
static int is_written(uint64_t entry) { return is_anonymous(entry) && entry & (IS_EXCLUSIVE | IS_SWAPPED); }

static int is_within(const struct spans *spans, uintptr_t page) {
    for (unsigned i = 0; i < spans->count && spans->at[i].start <= page; i++)
        if (page < spans->at[i].end) return 1;
    return 0;
}

/* Plans to copy the pages that have been written by now or are among `earlier`, to keep those that
 * have only been read, and to drop the others. Gives 0 if that would keep too much. */
static int survey(struct snapshot *it, const struct spans *earlier) {
    struct plan *plan = &it->next_plan;
    plan->copied.count = plan->read.count = plan->dropped.count = 0;
    for (unsigned i = 0; i < it->writable.count; i++)
        for (uintptr_t page = it->writable.at[i].start, end = it->writable.at[i].end; page < end;) {
            uintptr_t count = read_page_map(it, page, end);
            if (!count) return 0;
            for (uintptr_t k = 0; k < count; k++, page += PAGE) {
                uint64_t entry = it->buffer.pages[k];
                struct spans *kind = &plan->dropped;
                if (is_anonymous(entry))
                    kind = is_written(entry) || is_within(earlier, page) ? &plan->copied : &plan->read;
                if (!add_span(kind, page, page + PAGE)) return 0;
            }
        }
    uintptr_t copied = total_size(&plan->copied);
    return copied <= MOST_COPIED && copied + total_size(&plan->read) <= it->most_kept;
}

static int is_blank(const uint64_t *page) {
    for (unsigned i = 0; i < PAGE / sizeof *page; i++)
        if (page[i]) return 0;
    return 1;
}

/* Finds the pages of a static table that the early work filled and no run has written, as those need no
 * copying. The heap is left out, since a run may give its pages back without a page fault. */
static void note_inherited(struct snapshot *it) {
    char *state = it->states;
    for (unsigned i = 0; early_micros && i < it->plan.copied.count; i++)
        for (uintptr_t page = it->plan.copied.at[i].start, end = it->plan.copied.at[i].end; page < end;) {
            uintptr_t count = read_page_map(it, page, end);
            for (uintptr_t k = 0; k < (count ? count : 1); k++, page += PAGE, state++) {
                int is_static = page >= (uintptr_t)__bss_start && page + PAGE <= (uintptr_t)_end;
                int is_shared = count && is_anonymous(it->buffer.pages[k]) && !is_written(it->buffer.pages[k]);
                if (*state != BLANK) *state = is_static && is_shared ? INHERITED : FILLED;
            }
        }
}

/* Makes the last survey's plan the present one. The memory has to be as it is before a run. */
static void adopt_plan(struct snapshot *it) {
    it->plan = it->next_plan;
    char *next = it->contents, *state = it->states;
    for (unsigned i = 0; i < it->plan.copied.count; i++)
        for (uintptr_t page = it->plan.copied.at[i].start; page < it->plan.copied.at[i].end; page += PAGE) {
            if ((*state++ = is_blank((uint64_t *)page) ? BLANK : FILLED) == BLANK) continue;
            __builtin_memcpy(next, (void *)page, PAGE);
            next += PAGE;
        }
    note_inherited(it);
}

static void copy_back(struct snapshot *it) {
    const char *next = it->contents, *state = it->states;
    for (unsigned i = 0; i < it->plan.copied.count; i++)
        for (uintptr_t page = it->plan.copied.at[i].start, end = it->plan.copied.at[i].end; page < end;) {
            /* One long copy is quicker than one for each page. */
            char common = *state++;
            size_t size = PAGE;
            for (; page + size < end && *state == common; size += PAGE) state++;
            if (common == BLANK) __builtin_memset((void *)page, 0, size);
            if (common == FILLED) __builtin_memcpy((void *)page, next, size);
            if (common != BLANK) next += size;
            page += size;
        }
}

static int take_snapshot(struct snapshot *it) {
    /* If the kernel merged equal pages, one that was written could pass for the page of zeros. */
    long set_memory_merge = 67;
    syscall(SYS_prctl, set_memory_merge, 0L, 0L, 0L, 0L);
    it->page_map = syscall(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    it->heap_end = syscall(SYS_brk, 0L);
    it->most_kept = MOST_EARLY;
    if (!read_maps(it) || !survey(it, &it->writable)) return 0;
    it->most_kept = total_size(&it->next_plan.copied) + MOST_ADDED;
    adopt_plan(it);
    return 1;
}

static void drop_pages(uintptr_t start, uintptr_t end) {
    if (start < end) own_call(SYS_madvise, start, end - start, MADV_DONTNEED, 0);
}

static void drop_written_pages(struct snapshot *it, struct span span) {
    /* The pages from `first` up to `page` have all been written. */
    uintptr_t first = span.start, page = span.start;
    for (uintptr_t count; page < span.end && (count = read_page_map(it, page, span.end));)
        for (uintptr_t k = 0; k < count; k++, page += PAGE) {
            if (is_written(it->buffer.pages[k])) continue;
            drop_pages(first, page);
            first = page + PAGE;
        }
    drop_pages(first, span.end);
}

/* The caller's stack has to be in shared memory too. A run that had no page fault and made no
 * mapping has written only the pages that are copied, and so `has_spread` is false for it. */
static void restore(struct snapshot *it, int has_spread) {
    syscall(SYS_brk, it->heap_end);
    for (unsigned i = 0; has_spread && i < it->holes.count; i++) {
        struct span span = it->holes.at[i];
        own_call(SYS_munmap, span.start, span.end - span.start, 0, 0);
    }
    for (unsigned i = 0; has_spread && i < it->plan.dropped.count; i++)
        drop_pages(it->plan.dropped.at[i].start, it->plan.dropped.at[i].end);
    for (unsigned i = 0; has_spread && i < it->plan.read.count; i++) drop_written_pages(it, it->plan.read.at[i]);
    if (has_spread) note_inherited(it);
    copy_back(it);
}

/* Restores, and from now on keeps the pages that the last run touched, which spares their faults.
 * Every recent run had at least `usual_faults`, so that many more pages are worth keeping. */
static void restore_and_adapt(struct snapshot *it, uint64_t usual_faults) {
    uintptr_t kept = total_size(&it->plan.copied) + total_size(&it->plan.read), usual = usual_faults * PAGE;
    if (usual > MOST_ADDED / 2) it->most_kept = kept + usual + MOST_ADDED;
    /* A run may have shrunk the heap, whose pages then have to be there again for the survey. */
    syscall(SYS_brk, it->heap_end);
    note_inherited(it);
    copy_back(it);
    int fits = survey(it, &it->plan.copied);
    restore(it, 1);
    if (fits) adopt_plan(it);
}

/* Restores, but leaves the heap as large as the run made it. The C library will ask for that room
 * again, and find it there and zeroed. Gives 0 if the snapshot is spoilt. */
static int restore_with_heap(struct snapshot *it) {
    uintptr_t end = syscall(SYS_brk, 0L);
    restore(it, 1);
    if (end - it->heap_end - 1 >= MOST_HEAP_KEPT) return 1;
    it->heap_end = syscall(SYS_brk, end);
    if (!read_maps(it) || !survey(it, &it->plan.copied)) return 0;
    adopt_plan(it);
    return 1;
}

#endif
