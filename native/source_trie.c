#include "source_trie.h"

typedef struct {
    DxWord key[2]; /* the parent node; a word, or the complement of a label */
    DxWord node;
} Branch;

void dx_trie_init(DxSourceTrie *trie, DxStore *store, int32_t root_source) {
    trie->store = store;
    trie->root = store->trie_nodes++;
    dx_map_init(&store->arena, &trie->branches);
    dx_add_fact(store, root_source, &trie->root, (DxFeatures){0});
}

DxWord dx_trie_descend(DxSourceTrie *trie, DxWord parent, DxWord symbol, bool is_gap,
                       int32_t source) {
    DxStore *store = trie->store;
    Branch branch = {{parent, is_gap ? ~symbol : symbol}, store->trie_nodes};
    DxSlot *slot = dx_map_find(&trie->branches, branch.key, 2, 0);
    if (slot->record) return ((Branch *)slot->record)->node;
    dx_map_claim(&store->arena, &trie->branches, slot, dx_hash(branch.key, 2),
                 dx_copy(&store->arena, &branch, sizeof branch));
    dx_add_fact(store, source, (DxWord[]){parent, symbol, branch.node}, (DxFeatures){0});
    return store->trie_nodes++;
}
