#include "source_trie.h"

void dx_trie_init(DxSourceTrie *trie, DxStore *store, int32_t root_source) {
    trie->store = store;
    trie->root = store->trie_nodes++;
    for (int i = 0; i < 2; i++) dx_map_init(&store->arena, &trie->branches[i]);
    dx_add_fact(store, root_source, &trie->root, (DxFeatures){0});
}

void dx_trie_free(DxSourceTrie *trie) {
    for (const DxMap *map = trie->branches; map < trie->branches + 2; map++)
        dx_release(&trie->store->arena, map->slots, (map->mask + 1) * sizeof(DxSlot));
}

DxWord dx_trie_descend(DxSourceTrie *trie, DxWord parent, DxWord symbol, bool is_gap,
                       int32_t source) {
    DxStore *store = trie->store;
    DxWord branch[] = {parent, symbol, store->trie_nodes};
    DxSlot *slot = dx_map_find(&trie->branches[is_gap], branch, 2, 0);
    if (slot->record) return ((const DxWord *)slot->record)[2];
    DxFact *fact = dx_add_fact(store, source, branch, (DxFeatures){0});
    dx_map_claim(&store->arena, &trie->branches[is_gap], slot, dx_hash(branch, 2),
                 fact ? fact->args : dx_copy(&store->arena, branch, sizeof branch));
    return store->trie_nodes++;
}
