/* Reads rules off one match, by projecting it through the links.
 *
 * A span is closed if no word of its projection is linked outside it. A rule and each of its gaps
 * must be closed. A gap at an edge is the narrowest that is, so a match gives each source side once
 * (Lopez 2008). */
#include "rules.h"

/* A rule's spans, with its gaps in the source's order. */
typedef struct {
    Place place;
    int edges, gap_count;
    DxSpan gaps[DX_MAX_GAPS];
} Shape;

DX_INLINE bool is_aligned(const DxCorpus *corpus, int32_t position) {
    return corpus->reach[position].high;
}

DX_INLINE bool same_span(DxSpan a, DxSpan b) { return a.low == b.low && a.high == b.high; }

DX_INLINE DxSpan widen(DxSpan extent, const DxCorpus *corpus, DxSpan span) {
    for (const DxSpan *at = corpus->reach + span.low; at < corpus->reach + span.high; at++) {
        extent.low = DX_MIN(extent.low, at->low);
        extent.high = DX_MAX(extent.high, at->high);
    }
    return extent;
}

DX_INLINE DxSpan project(const DxCorpus *corpus, DxSpan span) {
    return widen((DxSpan){INT32_MAX, 0}, corpus, span);
}

DX_INLINE bool fits(const DxExtractor *extractor, DxSpan span) {
    return span.high && dx_width(span) <= extractor->settings.max_span;
}

DX_INLINE bool is_tight(const DxCorpus *corpus, DxSpan span) {
    return is_aligned(corpus, span.low) && is_aligned(corpus, span.high - 1);
}

/* False unless the span is closed and, where that is asked, tight. */
DX_INLINE bool project_closed(const DxExtractor *extractor, const DxCorpus *from,
                              const DxCorpus *to, DxSpan span, DxSpan *projection) {
    if (!extractor->settings.loose && !is_tight(from, span)) return false;
    *projection = project(from, span);
    return fits(extractor, *projection) && same_span(span, widen(span, to, *projection));
}

/* The span with the unaligned words on either side, as far as a rule could include them. */
static DxSpan loosen(const DxExtractor *extractor, const DxCorpus *corpus, DxSpan span) {
    DxSpan loose = span;
    int32_t limit = extractor->settings.loose ? extractor->settings.max_span : 0;
    while (span.high - loose.low < limit && !is_aligned(corpus, loose.low - 1)) loose.low--;
    while (loose.high - span.low < limit && !is_aligned(corpus, loose.high)) loose.high++;
    return loose;
}

/* A target is runs of words between its gaps. `bounds` holds the start and the end of each. */
typedef struct {
    DxRules *rules;
    const Shape *shape;
    int32_t match;
    int order[DX_MAX_GAPS];
    int32_t bounds[2 * DX_MAX_GAPS + 2], least[2 * DX_MAX_GAPS + 2], most[2 * DX_MAX_GAPS + 2];
} Targets;

static void add_instance(const Targets *targets) {
    DxRules *rules = targets->rules;
    const Shape *shape = targets->shape;
    const int32_t *bounds = targets->bounds, *text = rules->extractor->bitext.target.text;
    DxSpan span = {bounds[0], bounds[2 * shape->gap_count + 1]};
    if (!fits(rules->extractor, span)) return;
    DX_RESERVE(&rules->arena, rules->symbols, rules->symbols.count + DX_MAX_SPAN);
    int32_t *symbols = rules->symbols.at + rules->symbols.count;
    uint64_t hash = (uint64_t)shape->edges;
    uint32_t shown = 0;
    int length = 0;
    for (int run = 0;; run++) {
        int32_t at = bounds[2 * run];
        for (; at < bounds[2 * run + 1]; at++) {
            hash = dx_mix(hash, (uint64_t)(symbols[length++] = text[at]));
            shown |= 1u << (at - span.low);
        }
        if (run == shape->gap_count) break;
        hash = dx_mix(hash, (uint64_t)(symbols[length++] = -1 - targets->order[run]));
        shown |= 1u << (at - span.low);
    }
    DX_PUSH(&rules->arena, rules->instances,
            (Instance){.place = {shape->place.source, span},
                       .shown = shown,
                       .match = targets->match,
                       .first_symbol = (int32_t)rules->symbols.count,
                       .next = -1,
                       .edges = (uint8_t)shape->edges,
                       .length = (uint8_t)length,
                       .hash = hash});
    rules->symbols.count += (size_t)length;
}

static void choose_bounds(Targets *targets, int i) {
    if (i == 2 * targets->shape->gap_count + 2) return add_instance(targets);
    int32_t *bound = &targets->bounds[i];
    for (*bound = DX_MAX(targets->least[i], i ? bound[-1] : 0); *bound <= targets->most[i];
         ++*bound)
        choose_bounds(targets, i + 1);
}

/* One instance or, if rules are loose, one for each way to share out the unaligned words. */
static void add_targets(DxRules *rules, const Shape *shape, int32_t match) {
    Targets targets;
    targets.rules = rules, targets.shape = shape, targets.match = match;
    int last = 2 * shape->gap_count + 1;
    targets.bounds[0] = shape->place.target.low;
    targets.bounds[last] = shape->place.target.high;
    for (int i = 0; i < shape->gap_count; i++) {
        int rank = 0;
        for (int j = 0; j < shape->gap_count; j++) rank += shape->gaps[j].low < shape->gaps[i].low;
        targets.order[rank] = i;
        targets.bounds[2 * rank + 1] = shape->gaps[i].low;
        targets.bounds[2 * rank + 2] = shape->gaps[i].high;
    }
    if (!rules->extractor->settings.loose) return add_instance(&targets);

    const DxCorpus *target = &rules->extractor->bitext.target;
    DxSpan outer = loosen(rules->extractor, target, shape->place.target);
    for (int i = 0; i <= last; i++) {
        int32_t low = targets.bounds[i], high = low;
        if (i == 0 || (i % 2 && i < last))
            while (low > outer.low && !is_aligned(target, low - 1)) low--;
        else
            while (high < outer.high && !is_aligned(target, high)) high++;
        targets.least[i] = low, targets.most[i] = high;
    }
    choose_bounds(&targets, 0);
}

/* Makes gaps of what `wider` has beyond `inner`. False if they cannot be gaps. */
static bool add_edge_gaps(const DxExtractor *extractor, Shape *shape, DxSpan inner, int symbols) {
    const DxCorpus *source = &extractor->bitext.source, *target = &extractor->bitext.target;
    DxSpan wider = shape->place.source;
    bool leads = wider.low<inner.low, trails = wider.high> inner.high;
    if (shape->gap_count + leads + trails > extractor->settings.max_gaps ||
        symbols + leads + trails > extractor->settings.max_symbols)
        return false;
    if (leads) {
        for (int i = shape->gap_count++; i; i--) shape->gaps[i] = shape->gaps[i - 1];
        if (!project_closed(extractor, source, target, (DxSpan){wider.low, inner.low}, shape->gaps))
            return false;
    }
    shape->edges |= leads * LEADING_GAP | trails * TRAILING_GAP;
    return !trails || project_closed(extractor, source, target, (DxSpan){inner.high, wider.high},
                                     &shape->gaps[shape->gap_count++]);
}

/* Takes in a word at each of the `edges`, and then more there until the span is closed. */
static bool close_outwards(const DxExtractor *extractor, Place *place, int edges) {
    const DxCorpus *source = &extractor->bitext.source, *target = &extractor->bitext.target;
    DxSpan wider = {place->source.low - !!(edges & LEADING_GAP),
                    place->source.high + !!(edges & TRAILING_GAP)};
    if (source->text[wider.low] == DX_BOUNDARY || source->text[wider.high - 1] == DX_BOUNDARY ||
        (!extractor->settings.loose && !is_tight(source, wider)))
        return false;
    for (Place old = *place; fits(extractor, wider); old = *place) {
        DxSpan projection = widen(old.target, source, (DxSpan){wider.low, old.source.low});
        projection = widen(projection, source, (DxSpan){old.source.high, wider.high});
        if (!fits(extractor, projection)) return false;
        *place = (Place){wider, projection};
        wider = widen(wider, target, (DxSpan){projection.low, old.target.low});
        wider = widen(wider, target, (DxSpan){old.target.high, projection.high});
        if (same_span(wider, place->source)) return true;
        if ((wider.low < place->source.low && !(edges & LEADING_GAP)) ||
            (wider.high > place->source.high && !(edges & TRAILING_GAP)))
            return false;
    }
    return false;
}

static bool is_sentence(const DxCorpus *corpus, DxSpan span) {
    return corpus->text[span.low - 1] == DX_BOUNDARY && corpus->text[span.high] == DX_BOUNDARY;
}

static void add_whole_pair(DxRules *rules, DxSpan span, int32_t match) {
    const DxCorpus *source = &rules->extractor->bitext.source;
    if (!is_sentence(source, span)) return;
    Shape shape = {
        .place = {span, {source->reach[span.low - 1].high, source->reach[span.high].low}}};
    add_targets(rules, &shape, match);
}

void dx_project_match(DxRules *rules, const Pattern *pattern, int32_t match) {
    const DxExtractor *extractor = rules->extractor;
    const DxExtraction *settings = &extractor->settings;
    const DxCorpus *source = &extractor->bitext.source, *target = &extractor->bitext.target;
    const int32_t *starts = rules->matches.at[match].starts;
    int last = pattern->chunk_count - 1;
    DxSpan span = {starts[0], starts[last] + pattern->chunks[last].length};
    if (settings->whole) return add_whole_pair(rules, span, match);

    Shape shape;
    shape.edges = 0, shape.gap_count = last;
    DxSpan projection = {INT32_MAX, 0};
    for (int i = 0; i <= last; i++)
        projection =
            widen(projection, source, (DxSpan){starts[i], starts[i] + pattern->chunks[i].length});
    if (!fits(extractor, projection)) return; /* so a rule needs an aligned word */
    for (int i = 0; i < last; i++) {
        DxSpan gap = {starts[i] + pattern->chunks[i].length, starts[i + 1]};
        if (!project_closed(extractor, source, target, gap, &shape.gaps[i])) return;
        projection.low = DX_MIN(projection.low, shape.gaps[i].low);
        projection.high = DX_MAX(projection.high, shape.gaps[i].high);
    }
    if (!fits(extractor, projection)) return;
    shape.place = (Place){widen(span, target, projection), projection};
    /* Words outside the match that are linked into its projection can only be gaps. */
    if (!same_span(span, shape.place.source) &&
        !(last < settings->max_gaps && fits(extractor, shape.place.source) &&
          same_span(projection, project(source, shape.place.source)) &&
          add_edge_gaps(extractor, &shape, span, pattern->length)))
        return;
    if (settings->loose || is_tight(source, shape.place.source)) add_targets(rules, &shape, match);

    int symbols = pattern->length + shape.gap_count - last;
    int room = DX_MIN(settings->max_gaps - shape.gap_count, settings->max_symbols - symbols);
    for (int edges = 1; edges < (room > 1 ? EDGE_KINDS : room ? 3 : 0); edges++) {
        if (edges & shape.edges) continue;
        Shape wider = shape;
        if (close_outwards(extractor, &wider.place, edges) &&
            add_edge_gaps(extractor, &wider, shape.place.source, symbols))
            add_targets(rules, &wider, match);
    }
}

int dx_count_sources(const DxExtractor *extractor, DxSpan span) {
    const DxCorpus *source = &extractor->bitext.source, *target = &extractor->bitext.target;
    if (extractor->settings.whole) return is_sentence(target, span);
    DxSpan tight;
    if (!project_closed(extractor, target, source, span, &tight)) return 0;
    DxSpan loose = loosen(extractor, source, tight);
    int count = 0, limit = DX_MIN(extractor->settings.max_span, extractor->settings.max_symbols);
    for (int32_t low = loose.low; low <= tight.low; low++)
        count += DX_MAX(0, DX_MIN(loose.high, low + limit) - tight.high + 1);
    return count;
}

bool dx_is_closed(const DxCorpus *from, const DxCorpus *to, DxSpan span, DxSpan *projection) {
    *projection = project(from, span);
    return projection->high && same_span(span, widen(span, to, *projection));
}
