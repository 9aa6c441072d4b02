#include "corner.h"

static void apply(const DxScorer *scorer, const DxEdge *edge, DxScored *string,
                  const DxTemplate *template, DxOperand filler) {
    dx_require_strings(scorer->chart, edge, filler.count, template->gap_count);
    for (const int32_t *at = template->symbols; at < template->symbols + template->length; at++)
        if (*at >= 0)
            dx_append_word(scorer, string, *at);
        else
            string->score += dx_append(scorer, &string->state, filler.strings[-*at - 1]);
}

double dx_score_steps(const DxScorer *scorer, const DxEdge *edge, const DxStep *steps, size_t count,
                      const DxOperand *operands, bool anchored, DxStates *strings) {
    DxArena *arena = &scorer->chart->store.arena;
    DxScored string = anchored ? scorer->begin(scorer) : (DxScored){DX_EMPTY_STATE, 0};
    strings->count = 0;
    for (const DxStep *step = steps; step != steps + count; step++) {
        switch (step->operation) {
        case DX_WORD:
            dx_append_word(scorer, &string, step->a);
            break;
        case DX_JOIN:
            for (size_t i = 0; i < operands[step->a].count; i++)
                string.score += dx_append(scorer, &string.state, operands[step->a].strings[i]);
            break;
        case DX_SLOT:
            string.score += dx_append(scorer, &string.state, operands[step->a].strings[step->b]);
            break;
        case DX_APPLY:
            apply(scorer, edge, &string, operands[step->a].template,
                  step->b < 0 ? (DxOperand){0} : operands[step->b]);
            break;
        case DX_SPLICE:
            for (size_t i = 0; i < operands[step->a].count; i++)
                DX_PUSH(arena, *strings, operands[step->a].strings[i]);
            break;
        case DX_END:
            DX_PUSH(arena, *strings, string.state);
            string.state = DX_EMPTY_STATE;
            break;
        case DX_REQUIRE:
            dx_require_strings(scorer->chart, edge, operands[step->a].count, (size_t)step->b);
            break;
        default:
            dx_fail(arena, "a scorer cannot read brackets");
        }
    }
    /* A string with no steps is the empty one, which the caller finds past the end. */
    DX_PUSH(arena, *strings, string.state);
    strings->count--;
    return string.score;
}
