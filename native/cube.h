/* A forest in the form in which it is searched.
 *
 * An item that yields something is a node, and its hypotheses are the node with scorer states. An
 * edge is a cube, with an axis for each tail that yields. Most cubes are plain: a list of templates
 * and at most two strings. An item that merely collects strings for a template, as a dotted rule
 * does, gets no node: each way to collect them goes into a plain cube of the edge that uses it. */
#pragma once
#include "templates.h"

typedef struct {
    double score;  /* the scorer's rests included */
    DxState state; /* for a tuple, `left` is the interned array of its strings' states */
    uint32_t cube;
    /* The template and the hypotheses that it was made of, in a plain cube. Otherwise the first is
     * where in `picks` there is one for each tail. */
    uint32_t picks[3];
} DxHypothesis;

typedef struct {
    const DxStep *steps;
    size_t step_count;
    double base;                   /* the edge's factor, and its tails that yield nothing */
    const DxTemplates **templates; /* by tail, like the nodes */
    uint32_t nodes[];
} DxGeneralCube;

typedef struct {
    double weight; /* an estimate of all but its nodes */
    const DxEdge *edge;
    const DxTemplates *templates; /* NULL unless it is plain */
    union {
        uint32_t nodes[2];
        const DxGeneralCube *general;
    };
    uint32_t head;
    uint16_t way;  /* in which the strings were collected */
    bool anchored; /* its string starts with what comes before the output */
} DxCube;

/* Node 0 stands for none. It has one hypothesis, the empty string. */
typedef struct {
    double inside, outside; /* the best estimates, with no join scored */
    double best;            /* of its hypotheses */
    double outlook;         /* the spec's estimate, if it is in a stack */
    uint32_t first, count;  /* its hypotheses: best first, and followed by minus infinity */
    uint32_t first_cube, end_cube;
    uint32_t cycle_first, cycle_end; /* the nodes of its cycle, or 0 and 0 */
    bool filled;
    bool starts_output; /* wherever it is used, its string is the first in the output */
    DxItem *item;
} DxNode;

/* One way to collect strings. */
typedef struct {
    double weight;
    uint32_t nodes[2];
} DxWay;

/* What an edge's yield does, in terms of its tails. An unused one is -1. */
typedef struct {
    enum { DX_UNKNOWN_FORM, DX_CONCATENATES, DX_APPLIES, DX_COLLECTS, DX_OTHER_FORM } kind;
    int strings[2];
    int tuple;    /* whose strings come first */
    int nested;   /* a tuple whose strings come next, if it collects */
    int template; /* the tail that is applied */
    uint64_t silent_tails;
    const DxTemplates *templates; /* if it concatenates */
} DxForm;

typedef struct {
    DxChart *chart;
    DxArena *arena;
    DxScorer scorer;
    DX_VECTOR(DxNode) nodes; /* tails before heads; an item's slot is its node */
    DX_VECTOR(DxCube) cubes;
    DX_VECTOR(DxWay) ways;
    DX_VECTOR(DxHypothesis) hypotheses;
    DX_VECTOR(uint32_t) picks;
    DxForm *forms;     /* by rule */
    bool *has_strings; /* by relation */
    DxMap imported, templates;
    bool shares_templates;
    DxSteps steps;
} DxCubes;

void dx_cubes_init(DxCubes *cubes, DxChart *chart);
/* Makes the nodes, or ways, of finished items and of all beneath them. Needs every edge. */
void dx_take_in(DxCubes *cubes, DxItems items);
/* Likewise for one that yields, which is sure to get a node. */
uint32_t dx_node_of(DxCubes *cubes, DxItem *item);
DxForm dx_form_of(DxCubes *cubes, const DxEdge *edge, const DxItem *head);

/* A tail that is not there, -1, has one way, to collect nothing. */
DX_INLINE DxWays dx_ways_of_tail(const DxEdge *edge, int tail) {
    return tail < 0 ? (DxWays){.count = 1} : edge->tails[tail]->value.searched.ways;
}

DX_INLINE const uint32_t *dx_cube_nodes(const DxCube *cube, int *count) {
    *count = cube->templates ? 2 : cube->edge->tail_count;
    return cube->templates ? cube->nodes : cube->general->nodes;
}

#define DX_EACH_NODE(node, cubes, cube)                                                            \
    for (int node##_count, node##_at = (dx_cube_nodes(cube, &node##_count), 0);                    \
         node##_at < node##_count; node##_at++)                                                    \
        for (DxNode *node = &(cubes)->nodes.at[dx_cube_nodes(cube, &node##_count)[node##_at]];     \
             node; node = NULL)

/* The cube's weight plus one field of each of its nodes. */
#define DX_DEFINE_CUBE_SUM(name, field)                                                            \
    DX_INLINE double name(const DxCubes *cubes, const DxCube *cube) {                              \
        const DxNode *nodes = cubes->nodes.at;                                                     \
        double sum = cube->weight;                                                                 \
        if (cube->templates)                                                                       \
            return sum + nodes[cube->nodes[0]].field + nodes[cube->nodes[1]].field;                \
        for (int i = 0; i < cube->edge->tail_count; i++)                                           \
            sum += nodes[cube->general->nodes[i]].field;                                           \
        return sum;                                                                                \
    }

DX_DEFINE_CUBE_SUM(dx_cube_inside, inside)
DX_DEFINE_CUBE_SUM(dx_cube_estimate, best)

/* The node whose string always comes first in the cube's, or 0. */
uint32_t dx_leading_node(const DxCube *cube);
