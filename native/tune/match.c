/* Clipped n-gram matches, against a trie of the references' n-grams. */
#include "api.h"
#include <stdlib.h>

/* A slot of a hash table. A node is known by its slot plus 1, and the root by 0. */
typedef struct {
    uint32_t parent;
    int32_t symbol;
    uint32_t allowed; /* 0 in an empty slot */
    uint32_t seen;    /* how often in the sequence `seen_in` */
    int64_t seen_in;
} Node;

typedef struct {
    Node *nodes;
    int bits;
} Trie;

static Node *child(Trie trie, uint32_t parent, int32_t symbol) {
    uint64_t key = (uint64_t)parent << 32 | (uint32_t)symbol, mask = ((uint64_t)1 << trie.bits) - 1;
    for (uint64_t at = key * 0x9E3779B97F4A7C15u >> (64 - trie.bits);; at = (at + 1) & mask) {
        Node *node = &trie.nodes[at];
        if (!node->allowed || (node->parent == parent && node->symbol == symbol)) return node;
    }
}

/* With no `matches`, the sequence is a reference, and is added. `stamp` is the sequence's alone. */
static void visit(Trie trie, const int32_t *symbols, int64_t length, int order, int64_t stamp,
                  int64_t *matches) {
    for (int64_t start = 0; start < length; start++) {
        uint32_t parent = 0;
        for (int n = 0; n < order && start + n < length; n++) {
            Node *node = child(trie, parent, symbols[start + n]);
            if (!node->allowed && matches) break;
            if (!node->allowed) *node = (Node){parent, symbols[start + n], 1, 0, stamp};
            node->seen = node->seen_in == stamp ? node->seen + 1 : 1;
            node->seen_in = stamp;
            if (matches)
                matches[n] += node->seen <= node->allowed;
            else if (node->seen > node->allowed)
                node->allowed = node->seen;
            parent = (uint32_t)(node - trie.nodes) + 1;
        }
    }
}

bool tune_match(TuneSequences references, TuneSequences outputs, int32_t order, int64_t *matches) {
    Trie trie = {NULL, 1};
    while (((int64_t)1 << trie.bits) <= 2 * order * references.starts[references.count])
        trie.bits++;
    if (trie.bits > 31 || !(trie.nodes = calloc((size_t)1 << trie.bits, sizeof(Node))))
        return false;
    for (int64_t n = 0; n < references.count; n++)
        visit(trie, references.symbols + references.starts[n],
              references.starts[n + 1] - references.starts[n], order, ~n, NULL);
    for (int64_t n = 0; n < outputs.count; n++)
        visit(trie, outputs.symbols + outputs.starts[n], outputs.starts[n + 1] - outputs.starts[n],
              order, n, matches + n * order);
    free(trie.nodes);
    return true;
}
