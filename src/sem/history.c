#include "sem/history.h"

#include "sem/memory.h"
#include "sem/path.h"
#include "term/log.h"

#include <assert.h>
#include <stdlib.h>

typedef enum {
    VERSION_STORE,
    VERSION_FILL,
    VERSION_JOIN,
} VersionKind;

struct Version {
    VersionKind kind;
    size_t number; // Its index in the history.
    const Version *before;
    Term *guard; // Whether it happens. A join is `before` if this holds, and `other` if not.

    const Version *other;
    const Fill *fill;

    ByteRange range;
    const AliasClass *alias;
    Contents contents;
    const Version *run; // The first of the stores up to here that were made in a row, to one base and of one class.
};

struct History {
    Terms *terms;
    Regions *regions;
    const Region *region;
    bool spells_out;

    VECTOR(const Version *) versions;
    RangeIndex stores;
    Map first_stores; // By base.
    size_t first_fill;
    Map memos; // From a description of some readers to a map from a version to its View.
};

// A version as one reader sees it: the stores that may overlap it, and what it finds if none does.
typedef struct {
    Term *log;
    Term *poison_log;
    Contents initial; // Its bytes are NULL for what the region held on entry.
} View;

// Readers share their views of the versions that do not tell them apart.
typedef enum {
    SHARED_BY_CLASS, // Before the first store to its base.
    SHARED_BY_BASE,  // Before the first store that meets it.
    NOT_SHARED,
    SHARING_COUNT,
} Sharing;

typedef struct {
    History *history;
    ByteRange range;
    const AliasClass *alias;
    Term *path; // Or NULL.
    size_t shared_before[NOT_SHARED];
    Map *memos[SHARING_COUNT];

    bool must_split; // Something covers only the bytes on one side of the offset `split`.
    int64_t split;
} Reader;

typedef VECTOR(const Version *) VersionList;

History *history_create(Terms *terms, Regions *regions, const Region *region, bool spells_out) {
    History history = {terms, regions, region, spells_out, .first_fill = SIZE_MAX};
    return arena_copy(terms->arena, &history, sizeof history);
}

static Version *add(History *history, Version version) {
    assert(version.guard->width == 1);
    version.number = history->versions.count;
    Version *added = arena_copy(history->terms->arena, &version, sizeof version);
    VECTOR_PUSH(history->terms->arena, &history->versions, added);
    return added;
}

const Version *history_store(History *history, const Version *before, ByteRange range, const AliasClass *alias,
                             Term *guard, Contents contents) {
    assert(contents.bytes->width == range.size * 8 && contents.poison->width == range.size);
    Version *store = add(history, (Version){VERSION_STORE, .before = before, .guard = guard, .range = range,
                                            .alias = alias, .contents = contents});
    bool is_in_row = before && before->number + 1 == store->number && before->kind == VERSION_STORE &&
                     before->range.base == range.base && before->alias == alias;
    store->run = is_in_row ? before->run : store;
    range_index_add(history->terms->arena, &history->stores, (Indexed){range, store->number});
    if (!map_get(&history->first_stores, range.base))
        map_put(history->terms->arena, &history->first_stores, range.base, store);
    return store;
}

const Version *history_fill(History *history, const Version *before, Term *guard, const Fill *fill) {
    history->first_fill = MIN(history->first_fill, history->versions.count);
    return add(history, (Version){VERSION_FILL, .before = before, .guard = guard, .fill = fill});
}

const Version *history_join(History *history, Term *is_first, const Version *first, const Version *second) {
    return first == second ? first
                           : add(history, (Version){VERSION_JOIN, .before = first, .guard = is_first, .other = second});
}

// The number of the first or the last store among those from `first` to `last` that meets the range, or SIZE_MAX.
static size_t find_meeting(const History *history, ByteRange range, size_t first, size_t last, bool wants_last) {
    size_t found = SIZE_MAX;
    for (int64_t offset = range.offset; offset < range_end(range);) {
        const IndexedList *near = range_index_near(&history->stores, range.base, offset, &offset);
        for (size_t i = 0; i < near->count; i++) {
            const Indexed *store = &near->items[wants_last ? near->count - 1 - i : i];
            if (store->number < first)
                break;
            if (store->number > last || !range_meets(store->range, range))
                continue;
            found = found == SIZE_MAX || (store->number > found) == wants_last ? store->number : found;
            break;
        }
    }
    return found;
}

static Reader create_reader(History *history, ByteRange range, const AliasClass *alias, Term *path) {
    Reader reader = {history, range, alias, path, .must_split = false};
    if (history->region && history->region->are_apart)
        return reader;
    const Version *first = map_get(&history->first_stores, range.base);
    reader.shared_before[SHARED_BY_CLASS] = MIN(history->first_fill, first ? first->number : SIZE_MAX);
    reader.shared_before[SHARED_BY_BASE] = MIN(history->first_fill, find_meeting(history, range, 0, SIZE_MAX, false));
    return reader;
}

static Map *memo_for(Reader *reader, const Version *version) {
    Sharing sharing = SHARED_BY_CLASS;
    while (sharing < NOT_SHARED && version->number >= reader->shared_before[sharing])
        sharing++;
    if (!reader->memos[sharing]) {
        Arena *arena = reader->history->terms->arena;
        ByteRange range = sharing == NOT_SHARED       ? reader->range
                          : sharing == SHARED_BY_BASE ? (ByteRange){reader->range.base, 0, 0}
                                                      : (ByteRange){0};
        const char *key = arena_format(arena, "%p %p %p %jd %u", (void *)reader->alias, (void *)reader->path,
                                       (void *)range.base, (intmax_t)range.offset, range.size);
        reader->memos[sharing] = map_get_string(&reader->history->memos, key);
        if (!reader->memos[sharing])
            map_put_string(arena, &reader->history->memos, key, reader->memos[sharing] = ARENA_NEW(arena, Map));
    }
    return reader->memos[sharing];
}

static Contents initial_of(const Reader *reader, View view) {
    const History *history = reader->history;
    Terms *terms = history->terms;
    if (view.initial.bytes)
        return view.initial;
    const Region *region = history->region;
    Term *address = range_address(terms, reader->range);
    Term *bytes = region ? region->initial(region, regions_distance(terms, history->regions, address, region->base),
                                           reader->range.size)
                         : memory_arbitrary(terms, MEMORY_FUNCTION, address, reader->range.size);
    return (Contents){bytes, term_number(terms, reader->range.size, 0)};
}

static View view_of_contents(Terms *terms, Contents contents) {
    return (View){log_empty(terms), log_empty(terms), contents};
}

static View choose(const Reader *reader, Term *is_first, View first, View second) {
    Terms *terms = reader->history->terms;
    View view = {log_join(terms, is_first, first.log, second.log),
                 log_join(terms, is_first, first.poison_log, second.poison_log),
                 {0}};
    if (first.initial.bytes || second.initial.bytes)
        view.initial = memory_choose(terms, is_first, initial_of(reader, first), initial_of(reader, second));
    return view;
}

static View resolve(Reader *reader, const Version *version);

// The view of a version in which the range has the contents if the condition holds.
static View overwritten(Reader *reader, const Version *version, Term *condition, Contents contents) {
    View view = view_of_contents(reader->history->terms, contents);
    return term_is_ones(condition) ? view : choose(reader, condition, view, resolve(reader, version->before));
}

static View split_at(Reader *reader, int64_t offset) {
    assert(offset > reader->range.offset && offset < range_end(reader->range));
    reader->must_split = true;
    reader->split = offset;
    return view_of_contents(reader->history->terms, (Contents){0});
}

static View view_of_store(Reader *reader, const Version *store) {
    ByteRange range = reader->range;
    if (!range_contains(store->range, range))
        return split_at(reader, store->range.offset > range.offset ? store->range.offset : range_end(store->range));
    unsigned first = (unsigned)(range.offset - store->range.offset);
    return overwritten(reader, store, store->guard,
                       memory_slice(reader->history->terms, store->contents, first, range.size));
}

typedef struct {
    const Version *store;
    int64_t offset;
} StoredByte;

static int compare_bytes(const void *left, const void *right) {
    const StoredByte *a = left;
    const StoredByte *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->store->number > b->store->number) - (a->store->number < b->store->number);
}

// Stores to one base are logged as the bytes that they leave, by offset. So it does not matter how a compiler has
// ordered, merged or split them.
static View log_stores(const Reader *reader, View view, const Version *const *stores, size_t count) {
    Terms *terms = reader->history->terms;
    VECTOR(StoredByte) bytes = {0};
    for (size_t i = 0; i < count; i++)
        for (int64_t offset = stores[i]->range.offset; offset < range_end(stores[i]->range); offset++)
            VECTOR_PUSH(terms->arena, &bytes, (StoredByte){stores[i], offset});
    assert(bytes.items);
    qsort(bytes.items, bytes.count, sizeof(StoredByte), compare_bytes);
    View after = view;
    for (size_t i = 0; i < bytes.count; i++) {
        const Version *store = bytes.items[i].store;
        int64_t offset = bytes.items[i].offset;
        if (i + 1 < bytes.count && bytes.items[i + 1].offset == offset)
            continue;
        Term *address = term_add_number(terms, store->range.base, offset);
        Contents byte = memory_slice(terms, store->contents, (unsigned)(offset - store->range.offset), 1);
        after.log = log_store(terms, after.log, address, byte.bytes);
        if (term_is_log(after.poison_log) || !term_is_zero(byte.poison) ||
            (view.initial.poison && !term_is_zero(view.initial.poison)))
            after.poison_log = log_store(terms, after.poison_log, address, byte.poison);
    }
    Term *guard = stores[0]->guard;
    return (View){log_join(terms, guard, after.log, view.log),
                  log_join(terms, guard, after.poison_log, view.poison_log), view.initial};
}

// The stores are listed latest first.
static View log_all(const Reader *reader, View view, const VersionList *stores) {
    for (size_t end = stores->count, first = 0; end > 0; end = first) {
        const Version *oldest = stores->items[end - 1];
        for (first = end - 1; first > 0; first--)
            if (stores->items[first - 1]->range.base != oldest->range.base ||
                stores->items[first - 1]->guard != oldest->guard)
                break;
        view = log_stores(reader, view, stores->items + first, end - first);
    }
    return view;
}

// Goes back past one store, or a row of them. Returns false, and stays there, at one that meets the reader.
static bool pass_store(const Reader *reader, const Version **at, VersionList *passed) {
    const History *history = reader->history;
    const Region *region = history->region;
    const Version *store = *at;
    if (store->range.base == reader->range.base) {
        size_t meeting = find_meeting(history, reader->range, store->run->number, store->number, true);
        *at = meeting == SIZE_MAX ? store->run->before : history->versions.items[meeting];
        return meeting == SIZE_MAX;
    }
    bool is_row_apart = alias_are_apart(store->alias, reader->alias);
    if (!is_row_apart && !(region && region->are_apart && region->are_apart(region, store->range, reader->range)))
        VECTOR_PUSH(history->terms->arena, passed, store);
    *at = is_row_apart ? store->run->before : store->before;
    return true;
}

static void remember(Reader *reader, const Version *version, View view) {
    Arena *arena = reader->history->terms->arena;
    if (version && !reader->must_split)
        map_put(arena, memo_for(reader, version), version, arena_copy(arena, &view, sizeof view));
}

// Sets the view and returns false, unless the fill plainly leaves the reader's bytes alone.
static bool pass_fill(Reader *reader, const Version *version, View *view) {
    Term *covers = version->fill->covers(version->fill, reader->range);
    if (!covers)
        *view = split_at(reader, reader->range.offset + reader->range.size / 2);
    else if (term_is_zero(covers))
        return true;
    else
        *view = overwritten(reader, version, term_and(reader->history->terms, version->guard, covers),
                            version->fill->contents(version->fill, reader->range));
    return false;
}

static View resolve(Reader *reader, const Version *version) {
    Terms *terms = reader->history->terms;
    View view = view_of_contents(terms, (Contents){0});
    VersionList passed = {0};
    const Version *at = version;
    for (bool goes_on = true; goes_on && at && !reader->must_split; terms->work++) {
        const View *known = map_get(memo_for(reader, at), at);
        Term *side =
            !known && reader->path && at->kind == VERSION_JOIN ? path_given(terms, reader->path, at->guard) : NULL;
        goes_on = side && term_is_constant(side);
        if (known) {
            view = *known;
        } else if (goes_on) {
            at = term_is_ones(side) ? at->before : at->other;
        } else if (at->kind == VERSION_JOIN) {
            View first = resolve(reader, at->before);
            view = choose(reader, at->guard, first, resolve(reader, at->other));
        } else if (at->kind == VERSION_FILL) {
            goes_on = pass_fill(reader, at, &view);
            at = goes_on ? at->before : at;
        } else if (!(goes_on = pass_store(reader, &at, &passed))) {
            view = view_of_store(reader, at);
        }
    }
    if (reader->must_split)
        return view;
    remember(reader, at, view);
    view = log_all(reader, view, &passed);
    if (at != version)
        remember(reader, version, view);
    return view;
}

static Term *read_units(const Reader *reader, Term *log, Term *initial) {
    Terms *terms = reader->history->terms;
    if (!term_is_log(log))
        return initial;
    TermList units = {0};
    for (unsigned i = 0; i < reader->range.size; i++) {
        Term *address = term_add_number(terms, reader->range.base, reader->range.offset + i);
        Term *unit = term_lane(terms, initial, initial->width / reader->range.size, i);
        VECTOR_PUSH(terms->arena, &units,
                    (reader->history->spells_out ? log_spell_out : log_read)(terms, log, address, unit));
    }
    return term_concat_list(terms, &units);
}

Contents history_read(History *history, const Version *version, ByteRange range, const AliasClass *alias, Term *path) {
    Reader reader = create_reader(history, range, alias, path);
    View view = resolve(&reader, version);
    if (reader.must_split) {
        Contents low = history_read(history, version, range_part(range, range.offset, reader.split), alias, path);
        return memory_concat(
            history->terms, low,
            history_read(history, version, range_part(range, reader.split, range_end(range)), alias, path));
    }
    Contents initial = initial_of(&reader, view);
    return (Contents){read_units(&reader, view.log, initial.bytes),
                      read_units(&reader, view.poison_log, initial.poison)};
}
