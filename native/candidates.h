/* How a hypothesis joins the candidates of a sweep. */
#pragma once
#include "sweep.h"

void dx_keep_rival(DxSweeper *sweeper, uint32_t node, DxHypothesis hypothesis);
/* Drops the candidates beyond the limit, and grows their table if they still crowd it. */
void dx_make_room(DxSweeper *sweeper);

DX_INLINE void dx_merge_candidate(DxSweeper *sweeper, uint32_t head, DxHypothesis hypothesis) {
    uint64_t state = dx_pack_state(hypothesis.state), mask = (1ull << sweeper->place_bits) - 1;
    uint32_t count = (uint32_t)sweeper->candidates.count;
    for (uint64_t slot = dx_mix(head, state) >> (64 - sweeper->place_bits);;
         slot = (slot + 1) & mask) {
        uint32_t place = sweeper->places[slot] - sweeper->stamp;
        if (place >= count) {
            sweeper->places[slot] = sweeper->stamp + count;
            sweeper->candidates.at[sweeper->candidates.count++] = hypothesis;
            sweeper->improved = true;
            return;
        }
        DxHypothesis *held = &sweeper->candidates.at[place];
        if (dx_pack_state(held->state) != state || sweeper->cubes.cubes.at[held->cube].head != head)
            continue;
        if (hypothesis.score <= held->score) return;
        sweeper->improved |= hypothesis.score - held->score > 1e-12 * (1 + fabs(held->score));
        *held = hypothesis;
        return;
    }
}

DX_INLINE void dx_add_candidate(DxSweeper *sweeper, uint32_t head, DxHypothesis hypothesis) {
    dx_merge_candidate(sweeper, head, hypothesis);
    sweeper->threshold = DX_MAX(sweeper->threshold, hypothesis.score - sweeper->beam.width);
    size_t count = sweeper->candidates.count;
    if (DX_UNLIKELY(count == sweeper->candidates.capacity ||
                    count == 2 * (size_t)sweeper->beam.limit))
        dx_make_room(sweeper);
}

DX_INLINE void dx_offer(DxSweeper *sweeper, uint32_t head, bool keeps_rivals,
                        DxHypothesis hypothesis) {
    if (hypothesis.score < sweeper->threshold) return;
    sweeper->accepted++;
    if (DX_UNLIKELY(keeps_rivals)) dx_keep_rival(sweeper, head, hypothesis);
    dx_add_candidate(sweeper, head, hypothesis);
}
