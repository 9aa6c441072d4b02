/* A cycle is a system of polynomial equations x = f(x), solved by Newton's method from below
 * (Etessami and Yannakakis 2009). A linear system takes one step. */
#include "semiring_inside.h"
#include "linear.h"

enum { MAX_SCALING_SWEEPS = 100, MAX_NEWTON_STEPS = 1000 };

DxValue dx_inside_extreme_factor(double potential, double score) {
    const double step = 512 * M_LN2;
    double rest = remainder(score, step);
    DxValue once = dx_real(potential, 0);
    return dx_inside_times(NULL, dx_real(once.real.mantissa, once.real.exponent),
                           dx_real(exp(rest), round((score - rest) / step)));
}

void dx_inside_write(DxWriter *writer, DxValue value) {
    dx_write_float(writer, dx_inside_number(value));
}

/* A term of equation `row`: the coefficient times `degree` unknowns, listed in `unknowns`. */
typedef struct {
    double coefficient;
    uint32_t row, degree;
    size_t first_unknown;
} Monomial;

typedef struct {
    DxArena *arena;
    size_t count;
    DX_VECTOR(Monomial) terms; /* by row */
    DX_VECTOR(uint32_t) unknowns;
    bool linear;
} System;

/* Plain iteration, only until each value's size is known. Doubles then have range enough.
 * A divergent cycle may square its values at each sweep. Returns false before their exponents
 * become too large to be exact. */
static bool estimate_sizes(DxArena *arena, DxItem **items, size_t count, const DxValue *constants) {
    bool rough = true, has_zero = true;
    for (int sweep = 0; has_zero || (rough && sweep < MAX_SCALING_SWEEPS); sweep++) {
        dx_check_cancelled(arena);
        rough = has_zero = false;
        for (size_t i = 0; i < count; i++) {
            DxValue sum = constants[i];
            for (const DxEdge *edge = items[i]->edges; edge; edge = edge->next)
                if (edge->pending)
                    dx_inside_add(arena, &sum, dx_edge_value(&dx_inside, arena, edge));
            has_zero |= sum.real.mantissa == 0;
            bool grew = !(dx_inside_ratio(sum, items[i]->value) < 4);
            if (grew && items[i]->value.real.mantissa != 0 && dx_inside_number(sum) > 1e15)
                return false;
            rough |= grew;
            items[i]->value = sum;
        }
    }
    return true;
}

/* Measures each unknown in a power of two near its value, which leaves the coefficients exact. */
static System scaled_system(DxArena *arena, DxItem **items, size_t count, const DxValue *constants,
                            double *x) {
    System system = {.arena = arena, .count = count, .linear = true};
    for (size_t i = 0; i < count; i++) {
        int exponent;
        x[i] = frexp(items[i]->value.real.mantissa, &exponent);
        items[i]->value.real.mantissa = ldexp(1, exponent);
    }
    for (uint32_t i = 0; i < count; i++) {
        DX_PUSH(arena, system.terms,
                (Monomial){dx_inside_ratio(constants[i], items[i]->value), i, 0, 0});
        for (const DxEdge *edge = items[i]->edges; edge; edge = edge->next) {
            if (!edge->pending) continue;
            Monomial term = {
                dx_inside_ratio(dx_edge_value(&dx_inside, arena, edge), items[i]->value), i, 0,
                system.unknowns.count};
            for (int t = 0; t < edge->tail_count; t++) {
                if (edge->tails[t]->flags & DX_FINAL) continue;
                DX_PUSH(arena, system.unknowns, edge->tails[t]->slot);
                term.degree++;
            }
            system.linear &= term.degree == 1;
            DX_PUSH(arena, system.terms, term);
        }
    }
    return system;
}

/* f(x) - x, with the rounding errors carried along. Near a double root the residual is the square
 * of the distance, so plain doubles would stop at eight digits. Returns the largest relative one.
 */
static double residuals(const System *system, const double *x, double *residual) {
    double largest = 0;
    const Monomial *term = system->terms.at, *end = term + system->terms.count;
    for (size_t row = 0; row < system->count; row++) {
        double sum = -x[row], error = 0;
        for (; term < end && term->row == row; term++) {
            double high = term->coefficient, low = 0;
            for (uint32_t k = 0; k < term->degree; k++) {
                double factor = x[system->unknowns.at[term->first_unknown + k]];
                double product = high * factor;
                low = low * factor + fma(high, factor, -product);
                high = product;
            }
            double total = sum + high, absorbed = total - sum;
            error += (sum - (total - absorbed)) + (high - absorbed) + low;
            sum = total;
        }
        residual[row] = sum + error;
        if (!(fabs(residual[row]) / x[row] <= largest)) largest = fabs(residual[row]) / x[row];
    }
    return largest;
}

static void differentiate(const System *system, const double *x, DxMatrix *jacobian) {
    jacobian->entries.count = 0;
    for (size_t t = 0; t < system->terms.count; t++) {
        const Monomial *term = &system->terms.at[t];
        const uint32_t *unknowns = system->unknowns.at + term->first_unknown;
        for (uint32_t k = 0; k < term->degree; k++) {
            double slope = term->coefficient;
            for (uint32_t other = 0; other < term->degree; other++)
                if (other != k) slope *= x[unknowns[other]];
            DX_PUSH(system->arena, jacobian->entries, (DxEntry){slope, unknowns[k]});
        }
        jacobian->row_end[term->row] = jacobian->entries.count;
    }
}

/* Towards a double root each step is half the last, and the root moves by the square root of any
 * error in a coefficient, so nested critical cycles would lose half their digits at every level.
 * The vertex of the parabola through the last two steps does not move. It stands for the root where
 * the residual is too small to tell the system from a critical one. */
typedef struct {
    double *at; /* NULL unless the system is critical */
    double last_stride;
} Vertex;

static void track_vertex(const System *system, Vertex *vertex, const double *x, const double *step,
                         double residual) {
    double stride = 0;
    for (size_t i = 0; i < system->count; i++) stride = fmax(stride, fabs(step[i]));
    double ratio = stride / vertex->last_stride;
    vertex->last_stride = stride;
    if (!(residual < 1e-14 && fabs(ratio - 0.5) < 0.1)) return;
    if (!vertex->at) vertex->at = DX_NEW(system->arena, double, system->count);
    for (size_t i = 0; i < system->count; i++) vertex->at[i] = x[i] + step[i] / (2 * ratio * ratio);
}

static bool newton(const System *system, double *x, Vertex *vertex) {
    DxArena *arena = system->arena;
    DxMatrix jacobian = {system->count, DX_NEW(arena, size_t, system->count), {0}};
    double *step = DX_NEW(arena, double, system->count);
    for (int steps = 0; steps < MAX_NEWTON_STEPS; steps++) {
        double residual = residuals(system, x, step), change = 0;
        if (!isfinite(residual)) return false;
        differentiate(system, x, &jacobian);
        /* At a double root the Jacobian is singular, but by then nothing is left to gain. */
        if (!dx_solve_linear(arena, &jacobian, step)) return !system->linear && residual < 1e-13;
        track_vertex(system, vertex, x, step, residual);
        for (size_t i = 0; i < system->count; i++) {
            x[i] += step[i];
            if (!isfinite(x[i])) return false;
            change = fmax(change, fabs(step[i]) / x[i]);
        }
        if (system->linear || change < 1e-15) return true;
        if (change < 1e-11 && steps > 100) return true; /* what remains is rounding noise */
    }
    dx_fail(arena, "a cycle of %zu items did not converge in %d steps of Newton's method",
            system->count, MAX_NEWTON_STEPS);
}

bool dx_inside_solve_cycle(DxArena *arena, DxItem **items, size_t count) {
    DxValue *constants = DX_NEW(arena, DxValue, count);
    for (size_t i = 0; i < count; i++) constants[i] = items[i]->value;
    if (!estimate_sizes(arena, items, count, constants)) return false;
    double *x = DX_NEW(arena, double, count);
    System system = scaled_system(arena, items, count, constants, x);
    Vertex vertex = {NULL, INFINITY};
    if (!newton(&system, x, &vertex)) return false;
    if (vertex.at) x = vertex.at;
    for (size_t i = 0; i < count; i++)
        items[i]->value = dx_inside_times(arena, items[i]->value, dx_inside_factor(x[i], 0));
    return true;
}
