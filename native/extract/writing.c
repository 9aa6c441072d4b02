/* The rules as text, in cdec's and Moses's formats. */
#include "escapes.h"
#include "rules.h"
#include <math.h>

enum { CDEC_DIGITS = 12, MOSES_DIGITS = 6, LONGEST_NUMBER = 32 };

typedef struct {
    DxRules *rules;
    const DxBitext *bitext;
    DxTextFormat format;
    DX_VECTOR(char) text;
    int64_t number; /* of the rule in hand, whose source side follows */
    int32_t source[DX_MAX_SPAN];
    int source_length;
} Page;

DX_INLINE char *room(Page *page, size_t size) {
    DX_RESERVE(&page->rules->arena, page->text, page->text.count + size);
    return page->text.at + page->text.count;
}

DX_INLINE void put(Page *page, const char *text) {
    size_t size = strlen(text);
    memcpy(room(page, size), text, size);
    page->text.count += size;
}

/* A number below 100. */
DX_INLINE void put_small(Page *page, int number) {
    char *at = room(page, 2);
    if (number > 9) *at++ = (char)('0' + number / 10);
    *at++ = (char)('0' + number % 10);
    page->text.count = (size_t)(at - page->text.at);
}

DX_INLINE double times_ten_to(double x, int exponent) {
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    for (; exponent > 15; exponent -= 15) x *= 1e15;
    for (; exponent < -15; exponent += 15) x /= 1e15;
    return exponent < 0 ? x / powers[-exponent] : x * powers[exponent];
}

static char *write_digits(char *at, uint64_t number, int count) {
    for (int i = count; i--; number /= 10) at[i] = (char)('0' + number % 10);
    return at + count;
}

/* As %g would, but several times faster, and the same in every locale. */
static void put_number(Page *page, double x, int digits) {
    char *at = room(page, LONGEST_NUMBER);
    if (x < 0) *at++ = '-', x = -x;
    if (x < 10 && x == (int)x) {
        *at++ = (char)('0' + (int)x);
    } else {
        int exponent = (int)floor(ilogb(x) * 0.30102999566398);
        double scaled;
        while ((scaled = rint(times_ten_to(x, digits - 1 - exponent))) >= times_ten_to(1, digits))
            exponent++;
        bool is_scientific = exponent < -4 || exponent >= digits;
        int whole = is_scientific ? 1 : exponent + 1;
        if (whole <= 0) {
            memcpy(at, "0.000", 5);
            at = write_digits(at + 2 - whole, (uint64_t)scaled, digits);
        } else {
            write_digits(at + 1, (uint64_t)scaled, digits);
            for (int i = 0; i < whole; i++) at[i] = at[i + 1];
            at[whole] = '.';
            at += digits + 1;
        }
        while (at[-1] == '0') at--;
        at -= at[-1] == '.';
        if (is_scientific) {
            *at++ = 'e', *at++ = exponent < 0 ? '-' : '+';
            exponent = DX_MAX(exponent, -exponent);
            at = write_digits(at, (uint64_t)exponent, exponent > 99 ? 3 : 2);
        }
    }
    page->text.count = (size_t)(at - page->text.at);
}

/* A word that the format would take for syntax is escaped. */
static void put_word(Page *page, DxBytes word) {
    bool is_cdec = page->format == DX_CDEC_GRAMMAR;
    bool looks_like_gap = word.size && word.data[0] == '[' && word.data[word.size - 1] == ']';
    char *at = room(page, DX_ESCAPE_SIZE * word.size + 1);
    for (size_t i = 0; i < word.size; i++) {
        char c = word.data[i];
        bool is_syntax = c == '|'   ? !is_cdec || dx_is(word, "|||")
                         : c == '&' ? dx_escaped(dx_skip(word, i))
                         : c == '<' ? !is_cdec && page->rules->extractor->settings.max_gaps &&
                                          (dx_is(word, "<s>") || dx_is(word, "</s>"))
                                    : looks_like_gap && (c == '[' || c == ']');
        if (DX_UNLIKELY(is_syntax))
            at = dx_write_escape(at, c);
        else
            *at++ = c;
    }
    page->text.count = (size_t)(at - page->text.at);
}

static void put_label(Page *page, const Rule *rule, int gap) {
    LabelRoom spelled;
    DxBytes label = dx_spell_label(page->bitext, dx_rule_labels(rule)->of[gap], &spelled);
    put(page, "[");
    memcpy(room(page, label.size), label.data, label.size);
    page->text.count += label.size;
}

static void put_side(Page *page, const Rule *rule, const DxCorpus *corpus, const int32_t *symbols,
                     int length) {
    for (int i = 0; i < length; i++) {
        if (symbols[i] >= 0) {
            put_word(page, dx_spelling(corpus, symbols[i]));
            put(page, " ");
        } else if (page->format == DX_CDEC_GRAMMAR) {
            put_label(page, rule, -symbols[i]);
            put(page, ",");
            put_small(page, -symbols[i]);
            put(page, "] ");
        } else {
            put(page, "[X]");
            put_label(page, rule, -symbols[i]);
            put(page, "] ");
        }
    }
}

static void put_sides(Page *page, const Rule *rule) {
    bool ends_in_labels =
        page->format != DX_CDEC_GRAMMAR && page->rules->extractor->settings.max_gaps;
    put_side(page, rule, &page->bitext->source, page->source, page->source_length);
    put(page, ends_in_labels ? "[X] ||| " : "||| ");
    put_side(page, rule, &page->bitext->target, dx_rule_target(rule), rule->length);
    if (ends_in_labels) put_label(page, rule, 0), put(page, "] ");
    put(page, "|||");
}

static void put_link(Page *page, int source, int target) {
    put(page, " ");
    put_small(page, source);
    put(page, "-");
    put_small(page, target);
}

/* Moses takes the logarithm of each score, so it is given ten to the minus the value. */
static void put_value(Page *page, const char *name, double value) {
    put(page, " ");
    if (page->format != DX_CDEC_GRAMMAR)
        return put_number(page, exp(-M_LN10 * DX_MAX(value, -38)), MOSES_DIGITS);
    put(page, name);
    put(page, "=");
    put_number(page, value, CDEC_DIGITS);
}

static void put_rule(Page *page, const Rule *rule) {
    const DxRules *rules = page->rules;
    bool is_cdec = page->format == DX_CDEC_GRAMMAR;
    if (is_cdec) put_label(page, rule, 0), put(page, "] ||| ");
    put_sides(page, rule);
    for (int i = 0; i < rule->value_count; i++)
        put_value(page, dx_feature_name(rules->extractor->settings.features[i]), rule->values[i]);
    for (size_t i = 0; i < rules->columns.count; i++)
        put_value(page, rules->columns.at[i].name, rules->columns.at[i].values[page->number]);
    put(page, " |||");
    const Link *link = dx_rule_links(rule), *end = link + rule->link_count;
    for (int i = 0; i < page->source_length; i++) {
        for (; link < end && link->source == i; link++) put_link(page, i, link->target);
        for (int j = 0; !is_cdec && page->source[i] < 0 && j < rule->length; j++)
            if (dx_rule_target(rule)[j] == page->source[i]) put_link(page, i, j);
    }
    if (!is_cdec && rules->extractor->needs_target_counts) {
        put(page, " |||");
        const double counts[] = {rule->target_count, rule->source_count, rule->count};
        for (int i = 0; i < 3; i++) put(page, " "), put_number(page, counts[i], MOSES_DIGITS);
    }
    put(page, "\n");
}

static void put_orientations(Page *page, const Rule *rule) {
    put_sides(page, rule);
    for (int i = 0; i < rule->orientation_count; i++)
        put(page, " "), put_number(page, rule->values[rule->value_count + i], MOSES_DIGITS);
    put(page, "\n");
}

static void put_occurrence(Page *page, const Rule *rule, Place place) {
    static const char *const names[ORIENTATIONS] = {" mono", " swap", " other"};
    const DxBitext *bitext = page->bitext;
    put_sides(page, rule);
    if (page->format == DX_MOSES_ORIENTATIONS) {
        put(page, names[dx_word_orientation(bitext, place, false)]);
        put(page, names[dx_word_orientation(bitext, place, true)]);
    } else { /* Moses lists the links in the target's order */
        for (int32_t to = place.target.low; to < place.target.high; to++)
            for (int32_t from = place.source.low; from < place.source.high; from++)
                if (dx_are_linked(bitext, from, to))
                    put_link(page, from - place.source.low, to - place.target.low);
    }
    if (bitext->weights) {
        put(page, " ||| ");
        put_number(page, dx_weight_at(bitext, &bitext->source, place.source.low), MOSES_DIGITS);
    }
    put(page, "\n");
}

static DxBytes write_page(DxRules *rules, DxTextFormat format) {
    Page page = {.rules = rules, .bitext = &rules->extractor->bitext, .format = format};
    room(&page,
         1 + (size_t)rules->count * (64 + 24 * (size_t)rules->extractor->settings.feature_count));
    for (size_t g = 0; g < rules->groups.count; g++) {
        const Group *group = rules->groups.at[g];
        DX_EACH_RULE (rule, group) {
            page.source_length =
                dx_source_side(group->symbols, group->length, rule->edges, page.source);
            if (format == DX_MOSES_REORDERING)
                put_orientations(&page, rule);
            else if (format < DX_MOSES_PAIRS)
                put_rule(&page, rule);
            else
                for (uint32_t i = 0; i < rule->place_count; i++)
                    put_occurrence(&page, rule, dx_rule_places(rule)[i]);
            page.number++;
        }
    }
    return (DxBytes){page.text.at, page.text.count};
}

bool dx_rules_write(DxRules *rules, DxTextFormat format, const char **text, size_t *size) {
    DX_GUARD(&rules->arena, false);
    DxBytes page = write_page(rules, format);
    *text = page.data, *size = page.size;
    return true;
}
