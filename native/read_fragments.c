/* Tree-to-string rules as cdec writes them:
 *
 *     (VP (VBD was) (VP [VBN] (PP (IN by) [NP]))) ||| bei [2] [1] ||| Name=0.3 ||| 0-0
 *
 * The children of every node, at any depth, are a path from the root of one trie. A subtree is
 * numbered by that path's end and its label, and is one symbol on its parent's path. */
#include "read_scfg.h"

typedef struct {
    DxBytes label;
    DxWord before; /* where the parent's path had got to */
} OpenNode;

typedef struct {
    DxScfgReader rules;
    DxSourceTrie subtrees; /* its two kinds of branch number a subtree, and step over one */
    int32_t close_source, nest_source;
    DX_VECTOR(OpenNode) open;
} FragmentReader;

/* Removes and returns a bracket or a word, which is empty at the end. */
static DxBytes next_piece(DxBytes *rest) {
    DxBytes after = *rest = dx_trim(*rest), piece = dx_token(&after);
    size_t size = 0;
    while (size < piece.size && piece.data[size] != '(' && piece.data[size] != ')') size++;
    piece.size = size ? size : piece.size > 0;
    *rest = dx_skip(*rest, piece.size);
    return piece;
}

static void open_node(FragmentReader *reader, DxBytes *rest) {
    DxScfgReader *rules = &reader->rules;
    DxBytes label = next_piece(rest);
    if (!label.size || dx_is(label, "(") || dx_is(label, ")"))
        DX_EXPECTED(&rules->base, "a label after each ( of the tree fragment");
    DX_PUSH(&rules->base.store->arena, reader->open, (OpenNode){label, rules->node});
    rules->node = rules->trie.root;
}

static void close_subtree(FragmentReader *reader, OpenNode node) {
    DxScfgReader *rules = &reader->rules;
    DxWord label = dx_symbol(&rules->base.store->terms, node.label);
    DxWord subtree =
        dx_trie_descend(&reader->subtrees, rules->node, label, false, reader->close_source);
    rules->node =
        dx_trie_descend(&reader->subtrees, node.before, subtree, true, reader->nest_source);
}

/* Returns the root's label. */
static DxBytes read_fragment(FragmentReader *reader, DxBytes rest) {
    DxScfgReader *rules = &reader->rules;
    dx_begin_source(rules, (DxBytes){"", 0});
    reader->open.count = 0;
    for (DxBytes piece; (piece = next_piece(&rest)).size;) {
        if (dx_is(piece, "(")) {
            open_node(reader, &rest);
        } else if (!dx_is(piece, ")")) {
            bool is_gap = piece.size > 2 && *piece.data == '[' && piece.data[piece.size - 1] == ']';
            dx_add_source_symbol(rules, is_gap ? (DxBytes){piece.data + 1, piece.size - 2} : piece,
                                 is_gap);
        } else if (reader->open.count > 1) {
            close_subtree(reader, DX_POP(reader->open));
        } else if (rest.size) {
            DX_EXPECTED(&rules->base, "||| after the tree fragment, but found '%.*s'",
                        DX_QUOTE(dx_trim(rest)));
        } else {
            return reader->open.at->label;
        }
    }
    DX_EXPECTED(&rules->base, "%zu more ) to end the tree fragment", reader->open.count);
}

static void read_line(DxReader *base, DxBytes line) {
    FragmentReader *reader = (FragmentReader *)base;
    DxBytes fragment;
    if (*dx_trim(line).data == '#') return;
    if (*dx_trim(line).data != '(' || !dx_next_cdec_field(&line, &fragment))
        DX_EXPECTED(base, "a rule such as `(NP (DT the) [NN]) ||| le [1] ||| Name=0.5`, as "
                          "`dedux extract ghkm --format t2s` writes");
    dx_finish_cdec_rule(&reader->rules, read_fragment(reader, fragment), line);
}

static void close_reader(DxReader *base) {
    FragmentReader *reader = (FragmentReader *)base;
    dx_trie_free(&reader->rules.trie);
    dx_trie_free(&reader->subtrees);
}

DxReader *dx_fragment_reader(DxStore *store, const int32_t *sources) {
    DX_GUARD(&store->arena, NULL);
    FragmentReader *reader = DX_NEW(&store->arena, FragmentReader, 1);
    dx_scfg_init(&reader->rules, store, sources);
    reader->rules.base.read_line = read_line;
    reader->rules.base.close = close_reader;
    reader->close_source = sources[SCFG_RELATIONS];
    reader->nest_source = sources[SCFG_RELATIONS + 1];
    dx_trie_init(&reader->subtrees, store, -1);
    return &reader->rules.base;
}
