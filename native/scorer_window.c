/* Scores each run of neighbouring words, or of notes, by the spec's own rules. A state is the
 * tokens at that end of the string that a window can still reach. */
#include "scan.h"
#include "scorer.h"

static DxState state_of(const DxScorer *scorer, const DxWord *tokens, int count) {
    int reach = ((const DxWindow *)scorer->data)->width - 1, kept = DX_MIN(count, reach);
    if (!reach) return (DxState){0, 0};
    uint32_t open = count < reach, size = (uint32_t)kept * sizeof *tokens;
    return (DxState){2 * dx_intern(scorer->chart, tokens, size) + open,
                     2 * dx_intern(scorer->chart, tokens + count - kept, size) + open};
}

static int add_tokens(const DxScorer *scorer, uint32_t side, DxWord *tokens, int count) {
    if (side < 2) return count;
    DxBytes own = dx_interned(scorer->chart, side / 2);
    memcpy(tokens + count, own.data, own.size);
    return count + (int)(own.size / sizeof *tokens);
}

static double score_tokens(const DxScorer *scorer, const DxWord *tokens, int count) {
    const DxWindow *window = scorer->data;
    double total = 0;
    for (int first = 0; first + window->width <= count; first++)
        total += window->score(scorer->chart, tokens + first, scorer->sink);
    return total;
}

static DxScored score_begin(const DxScorer *scorer) {
    int reach = ((const DxWindow *)scorer->data)->width - 1;
    DxWord tokens[DX_MAX_WINDOW];
    for (int i = 0; i < reach; i++)
        tokens[i] = dx_symbol(&scorer->chart->store.terms, dx_bytes("<s>"));
    return (DxScored){{0, state_of(scorer, tokens, reach).right}, 0};
}

static DxScored score_word(const DxScorer *scorer, DxWord term) {
    const DxWord *note = dx_note(&scorer->chart->store.terms, term);
    if (((const DxWindow *)scorer->data)->over_notes != (note != NULL))
        return (DxScored){DX_EMPTY_STATE, 0};
    const DxWord *token = note ? note : &term;
    return (DxScored){state_of(scorer, token, 1), score_tokens(scorer, token, 1)};
}

static DxScored score_join(const DxScorer *scorer, uint32_t right, uint32_t left) {
    DxWord tokens[2 * DX_MAX_WINDOW];
    int count = add_tokens(scorer, left, tokens, add_tokens(scorer, right, tokens, 0));
    DxState state = (right | left) & 1 ? state_of(scorer, tokens, count) : (DxState){0, 0};
    return (DxScored){state, score_tokens(scorer, tokens, count)};
}

static double score_end(const DxScorer *scorer, DxState state) {
    DxWord tokens[DX_MAX_WINDOW];
    int count = add_tokens(scorer, state.right, tokens, 0);
    tokens[count] = dx_symbol(&scorer->chart->store.terms, dx_bytes("</s>"));
    return score_tokens(scorer, tokens, count + 1);
}

DxScorer dx_window_scorer(DxChart *chart, const DxWindow *window) {
    return (DxScorer){chart,
                      .begin = score_begin,
                      .word = score_word,
                      .join = score_join,
                      .end = score_end,
                      .data = window};
}
