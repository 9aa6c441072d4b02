/* What the dialects of synchronous grammars share. For each line, a dialect gives the source side,
 * fills `template`, sets the features, reads the links, and then calls dx_add_rule. */
#pragma once
#include "reader.h"
#include "source_trie.h"

/* The relations that are filled, in the order of `sources`. */
enum { SCFG_ROOT, SCFG_WORD, SCFG_GAP, SCFG_RULE, SCFG_TARGET, SCFG_RELATIONS };

typedef struct {
    DxReader base;
    int32_t sources[SCFG_RELATIONS];
    DxSourceTrie trie;
    DxRuleFormat format;        /* this file's */
    DX_VECTOR(int32_t) columns; /* the names of its unnamed values */
    DxWord counter;             /* the name in `format`, or -1 until it is needed */
    DX_VECTOR(char) name;       /* scratch */
    /* The last source side: its text, its node, its gaps' labels, and for each of its symbols the
     * number of the word, -n for gap n, or DX_UNPAIRED_GAP for a sentence marker. Files list the
     * rules of a source side together. */
    DX_VECTOR(char) side_text;
    DxWord node;
    int32_t word_count;
    bool has_markers;
    DX_VECTOR(DxWord) labels;
    DX_VECTOR(int32_t) side;
    DX_VECTOR(int32_t) template; /* the target side */
    DX_VECTOR(int32_t) links;    /* as in dx_template_links */
    DX_VECTOR(char) packed;      /* those two as a DxTemplate */
    DX_VECTOR(DxWord) scratch;
} DxScfgReader;

/* For a reader that embeds this one. */
void dx_scfg_init(DxScfgReader *reader, DxStore *store, const int32_t *sources);
/* False if the last source side had the same text. Otherwise its symbols are to be given. */
bool dx_begin_source(DxScfgReader *reader, DxBytes text);
void dx_add_source_symbol(DxScfgReader *reader, DxBytes symbol, bool is_gap);
/* The name of a feature that belongs to this file: its prefix, then `suffix`. */
int32_t dx_prefixed_name(DxScfgReader *reader, DxBytes suffix);
int32_t dx_column_name(DxScfgReader *reader, size_t column);
/* Links that join no two words are dropped. With `pairs_gaps`, one that joins a gap to a
 * DX_UNPAIRED_GAP of the template gives it its number. */
enum { DX_UNPAIRED_GAP = INT32_MIN };
void dx_read_links(DxScfgReader *reader, DxBytes field, bool pairs_gaps);
void dx_add_rule(DxScfgReader *reader, DxBytes label);

/* The dialects. */
void dx_read_cdec_rule(DxScfgReader *reader, DxBytes line);
/* Removes and returns the text before the next token `|||`. False if there is no such token. */
bool dx_next_cdec_field(DxBytes *rest, DxBytes *field);
/* Reads the fields after the source side, and adds the rule. */
void dx_finish_cdec_rule(DxScfgReader *reader, DxBytes label, DxBytes rest);
void dx_read_moses_rule(DxScfgReader *reader, DxBytes line);
DxDialect dx_recognise_moses(DxBytes line); /* DX_ANY_DIALECT if it is not from Moses */
