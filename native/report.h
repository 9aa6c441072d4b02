/* What a run tells Python: four values, in the format of wire.h.
 *
 *   the goal's value, or none
 *   1 if nothing was pruned, else 0
 *   how many items the input derived
 *   the derivations, each [score, words, feature names, feature values, tree]
 *
 * Words are a list of terms, or, with no tree, one symbol if spaces can simply join them. A bracket
 * is the raw byte ( or ). Feature names are a list, or none if they are those of the derivation
 * before; their values are raw doubles. The tree is none unless asked for. It is [nodes, origins]:
 * the nodes in preorder, each [relation, arguments, rule, number of children]; and for each word
 * [the node that wrote it, the numbers of the source words that its template links it to or none].
 *
 * After a value has diverged, the report is instead one list of the items on the cycle, each
 * [relation, arguments, a rule that derives it from the cycle]. */
#pragma once
#include "derivation.h"

void dx_write_item(DxWriter *writer, const DxChart *chart, const DxItem *item);
void dx_write_derivations(DxWriter *writer, DxChart *chart, DxDerivation *first, bool trees);
/* Fails, leaving the cycle behind the root's infinite value in the chart's report. `values` is NULL
 * if they are the items' own. */
_Noreturn void dx_report_divergence(DxChart *chart, const DxGraph *graph,
                                    const DxSemiring *semiring, const DxValue *values);
