/* Hypotheses, and the cubes that make them. A hypothesis is an item with a scorer state; a cube is
 * an edge, with one axis for each tail that yields something. */
#pragma once
#include "scorer.h"
#include "yields.h"

typedef struct DxCube DxCube;
typedef struct DxNode DxNode;

struct DxHypothesis {
    double score;        /* of the best way to reach this state, the scorer's rests included */
    DxHypothesis *next;  /* the item's next best */
    DxHypothesis *rival; /* other ways to reach this state, the latest first */
    union {
        const DxCube *cube;
        const DxEdge *fact; /* for a template */
    };
    union {
        DxHypothesis **tails; /* NULL for each tail that yields nothing */
        const int32_t *gaps;  /* for a template: the string that goes before each later run */
    };
    uint32_t string_count;
    uint16_t axis; /* earlier axes never advance from here, so no corner is visited twice */
    bool lazy;     /* `next` is NULL, but the cube's node may yet make one */
    _Alignas(8) DxState strings[]; /* for a template, its runs of words around the gaps */
};

struct DxCube {
    const DxEdge *edge;
    DxNode *node;
    /* Each run of words is one DX_WORD step, whose operands are the run's state. */
    const DxStep *steps;
    int step_count;
    bool is_anchored;
    double own_words; /* what the scorer gives its runs */
    double base;      /* the edge's factor, its runs, and its tails that yield nothing */
    double estimate;  /* with the best of each tail, before any join */
};

typedef struct {
    DxScorer scorer;
    DxSteps steps;
    struct DxSharedSteps *by_rule;
    DX_VECTOR(DxState) strings; /* those of the last corner scored */
} DxCubeMaker;

DxCubeMaker dx_cube_maker(DxScorer scorer);
void dx_make_cube(DxCubeMaker *maker, DxCube *cube, const DxEdge *edge, DxShape head_shape);
/* Makes the cube's string start with what comes before the output. */
void dx_anchor_cube(DxCubeMaker *maker, DxCube *cube);

DxHypothesis *dx_score_template(const DxScorer *scorer, const DxEdge *fact, double base);
/* A hypothesis for each of a template item's facts that is possible, best first. */
DxHypothesis *dx_score_templates(const DxScorer *scorer, const DxItem *item);
/* Does that in advance for the model's items, under its language model. */
void dx_prepare_templates(DxChart *model);
DxHypothesis *dx_sort_hypotheses(DxHypothesis *list);

/* The score of the joins at one corner of a cube. Leaves its states in maker->strings. */
DX_INLINE double dx_join_corner(DxCubeMaker *maker, const DxCube *cube,
                                DxHypothesis *const *tails) {
    const DxScorer *scorer = &maker->scorer;
    DxArena *arena = &scorer->chart->store.arena;
    double score = 0;
    DxState string = DX_EMPTY_STATE;
    maker->strings.count = 0;
    for (const DxStep *step = cube->steps; step < cube->steps + cube->step_count; step++) {
        if (step->operation == DX_APPLY) {
            const DxHypothesis *runs = tails[step->a],
                               *filler = step->b < 0 ? NULL : tails[step->b];
            dx_require_strings(scorer->chart, cube->edge, filler ? filler->string_count : 0,
                               runs->string_count - 1);
            score += dx_append(scorer, &string, runs->strings[0]);
            for (uint32_t i = 1; i < runs->string_count; i++) {
                score += dx_append(scorer, &string, filler->strings[runs->gaps[i - 1]]);
                score += dx_append(scorer, &string, runs->strings[i]);
            }
        } else if (step->operation == DX_END) {
            DX_PUSH(arena, maker->strings, string);
            string = DX_EMPTY_STATE;
        } else if (step->operation == DX_JOIN) {
            for (uint32_t i = 0; i < tails[step->a]->string_count; i++)
                score += dx_append(scorer, &string, tails[step->a]->strings[i]);
        } else if (step->operation == DX_SPLICE) {
            for (uint32_t i = 0; i < tails[step->a]->string_count; i++)
                DX_PUSH(arena, maker->strings, tails[step->a]->strings[i]);
        } else if (step->operation == DX_WORD) {
            score += dx_append(scorer, &string, (DxState){(uint32_t)step->a, (uint32_t)step->b});
        } else if (step->operation == DX_SLOT) {
            score += dx_append(scorer, &string, tails[step->a]->strings[step->b]);
        } else {
            dx_require_strings(scorer->chart, cube->edge, tails[step->a]->string_count,
                               (size_t)step->b);
        }
    }
    return score;
}

DX_INLINE double dx_score_corner(DxCubeMaker *maker, const DxCube *cube,
                                 DxHypothesis *const *tails) {
    double score = cube->base;
    for (int i = 0; i < cube->edge->tail_count; i++) score += tails[i] ? tails[i]->score : 0;
    return score + dx_join_corner(maker, cube, tails);
}

/* The hypothesis for the corner that was scored last. */
DX_INLINE DxHypothesis *dx_keep_corner(DxCubeMaker *maker, const DxCube *cube,
                                       DxHypothesis *const *tails, double score, int axis) {
    size_t strings = maker->strings.count, tail_count = cube->edge->tail_count;
    DxHypothesis *kept =
        dx_alloc(&maker->scorer.chart->store.arena, sizeof *kept + 8 * (strings + tail_count));
    *kept = (DxHypothesis){.score = score,
                           .cube = cube,
                           .tails = (DxHypothesis **)(kept->strings + strings),
                           .string_count = (uint32_t)strings,
                           .axis = (uint16_t)axis};
    for (size_t i = 0; i < strings; i++) kept->strings[i] = maker->strings.at[i];
    for (size_t i = 0; i < tail_count; i++) kept->tails[i] = tails[i];
    return kept;
}
