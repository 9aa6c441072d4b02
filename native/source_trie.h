/* A trie of source sides, whose branches become facts (parent, symbol, child) as they are made.
 * Node numbers are unique among all the tries of a store and its parents. */
#pragma once
#include "store.h"

typedef struct {
    DxStore *store;
    DxWord root;
    DxMap branches[2]; /* for words, and for gaps */
} DxSourceTrie;

/* Adds the fact (root) to `root_source`. */
void dx_trie_init(DxSourceTrie *trie, DxStore *store, int32_t root_source);
void dx_trie_free(DxSourceTrie *trie); /* its facts stay */
/* The child of `parent`. If it is new, its branch is added to `source`. */
DxWord dx_trie_descend(DxSourceTrie *trie, DxWord parent, DxWord symbol, bool is_gap,
                       int32_t source);
