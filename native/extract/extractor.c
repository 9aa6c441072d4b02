/* The extractor, its cache of groups, and the life of one input's rules. */
#include "rules.h"
#include <stdlib.h>

enum { GROUP_SLOTS = 1 << 19, WORTH_CACHING = 64 };

DxExtractor *dx_extractor_new(const DxBitext *bitext, const DxExtraction *settings) {
    DxExtractor *extractor = malloc(sizeof *extractor);
    if (!extractor) return NULL;
    *extractor = (DxExtractor){.bitext = *bitext,
                               .settings = *settings,
                               .groups = calloc(GROUP_SLOTS, sizeof(Group *)),
                               .target_counts = calloc(TARGET_COUNT_SLOTS, sizeof(uint64_t))};
    dx_plan_features(extractor);
    if (extractor->groups && extractor->target_counts) return extractor;
    dx_extractor_free(extractor);
    return NULL;
}

void dx_extractor_free(DxExtractor *extractor) {
    for (size_t i = 0; extractor->cached_groups && i < GROUP_SLOTS; i++) free(extractor->groups[i]);
    free(extractor->groups);
    free(extractor->target_counts);
    free(extractor);
}

/* The pattern's group, or NULL with `*slot` at the empty place where it would go. */
static const Group *look_up(const DxExtractor *extractor, const Pattern *pattern, uint64_t hash,
                            Group ***slot) {
    for (size_t i = hash >> 40;; i++) {
        *slot = &extractor->groups[i % GROUP_SLOTS];
        const Group *group = __atomic_load_n(*slot, __ATOMIC_ACQUIRE);
        if (!group || (group->hash == hash && group->length == pattern->length &&
                       !memcmp(group->symbols, pattern->symbols, 4 * (size_t)pattern->length)))
            return group;
    }
}

/* NULL if the cache is full, or another thread has taken the slot. */
static const Group *remember(DxExtractor *extractor, const Group *group, uint64_t hash,
                             Group **slot) {
    if (__atomic_load_n(&extractor->cached_groups, __ATOMIC_RELAXED) > GROUP_SLOTS / 4 * 3 ||
        __atomic_load_n(&extractor->cached_bytes, __ATOMIC_RELAXED) + (int64_t)group->size >
            extractor->settings.cache_bytes)
        return NULL;
    Group *kept = malloc(group->size), *empty = NULL;
    if (!kept) return NULL;
    memcpy(kept, group, group->size);
    kept->hash = hash;
    if (!__atomic_compare_exchange_n(slot, &empty, kept, false, __ATOMIC_RELEASE,
                                     __ATOMIC_RELAXED)) {
        free(kept);
        return NULL;
    }
    __atomic_fetch_add(&extractor->cached_groups, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&extractor->cached_bytes, (int64_t)group->size, __ATOMIC_RELAXED);
    return kept;
}

const Group *dx_group_of(DxRules *rules, const Pattern *pattern, const Group *parent) {
    static const Group absent = {.size = sizeof absent};
    DxExtractor *extractor = rules->extractor;
    bool uses_cache = extractor->settings.cache_bytes && !dx_width(rules->left_out);
    uint64_t hash = dx_hash_bytes(0, pattern->symbols, 4 * (size_t)pattern->length);
    Group **slot;
    const Group *kept = uses_cache ? look_up(extractor, pattern, hash, &slot) : NULL;
    if (kept) return kept;
    int64_t effort;
    const Group *group = dx_make_group(rules, pattern, parent, &effort);
    if (uses_cache && effort >= WORTH_CACHING && (kept = remember(extractor, group, hash, slot)))
        return kept;
    return group->occurs ? dx_copy(&rules->arena, group, group->size) : &absent;
}

DxRules *dx_rules_new(DxExtractor *extractor) {
    DxRules *rules = calloc(1, sizeof *rules);
    if (rules) rules->extractor = extractor;
    return rules;
}

void dx_rules_free(DxRules *rules) {
    dx_arena_free(&rules->arena);
    free(rules);
}

const char *dx_rules_fault(const DxRules *rules) { return rules->arena.fault.message; }

int64_t dx_rules_count(const DxRules *rules) { return rules->count; }

bool dx_rules_add_feature(DxRules *rules, const char *name, const double *values) {
    DxArena *arena = &rules->arena;
    DX_GUARD(arena, false);
    DX_PUSH(arena, rules->columns,
            (Column){dx_copy(arena, name, strlen(name) + 1),
                     dx_copy(arena, values, (size_t)rules->count * sizeof *values)});
    return true;
}
