/* Best-first deduction (Knuth 1977), and A* (Klein and Manning 2003).
 *
 * An item's value is taken as final when it leaves the agenda. If it improves later, the attempt
 * is given up, so a run to the end is right whatever the weights. Stopping at the goal needs more:
 * either nothing can raise a score, or the spec's estimates are trusted. */
#include "agenda.h"

void dx_promise(DxChart *chart, DxItem *item, double priority) {
    DxAgenda *agenda = &chart->agenda;
    DxPromises_push(&chart->store.arena, &agenda->promises, (DxPromise){priority, item});
}

bool dx_promote(DxChart *chart, DxItem *item, double score) {
    DxAgenda *agenda = &chart->agenda;
    if (item->flags & DX_FINAL) {
        agenda->out_of_order |=
            !(score - item->value.score <= 1e-13 * fabs(score) && isfinite(score));
        return false;
    }
    agenda->saw_gain |= score > 0;
    double estimate = agenda->uses_estimates ? dx_estimate(chart, NULL, item) : 0;
    if (estimate > -INFINITY) dx_promise(chart, item, score + estimate);
    return true;
}

static bool may_stop_at_goal(const DxChart *chart) {
    const DxAgenda *agenda = &chart->agenda;
    if (chart->exhaustive || agenda->uses_estimates) return !chart->exhaustive;
    for (int i = 0; i < agenda->component->factor_count; i++)
        if (chart->tables[agenda->component->factors[i]].has_gain) return false;
    return agenda->component->only_lowers && !agenda->saw_gain;
}

bool dx_run_best_first(DxChart *chart) {
    DxAgenda *agenda = &chart->agenda;
    const DxComponent *component = agenda->component;
    while (agenda->promises.count && !agenda->out_of_order) {
        DxPromise next = DxPromises_pop(&agenda->promises);
        DxItem *item = next.item;
        if (agenda->promises.count) __builtin_prefetch(&agenda->promises.at[0].item->flags);
        if (item->flags & DX_FINAL) continue;
        dx_check_cancelled(&chart->store.arena);
        item->flags |= DX_FINAL;
        if (dx_has_beam(chart, item->relation) && !dx_admit(chart, item, next.priority)) continue;
        if (item->relation == chart->program->goal && may_stop_at_goal(chart)) break;
        item->order = agenda->published++;
        component->open(chart, item);
        if (component->close) component->close(chart, item);
    }
    DX_RELEASE(&chart->store.arena, agenda->promises);
    return !agenda->out_of_order;
}
