/* With its sums at zero, or all its places at NaN. NULL if the input is neither text nor sparse. */
static inline const struct seedscan_bag *seedscan_start_bag(int input, float start, float *inputs) {
    for (size_t place = 0; place < sizeof seedscan_bags / sizeof *seedscan_bags; place++) {
        const struct seedscan_bag *bag = &seedscan_bags[place];
        if (bag->input != input) continue;
        SEEDSCAN_EACH(slot, bag->slot_count) inputs[bag->slots[slot].place] = start;
        inputs[input] = start;
        return bag;
    }
    return NULL;
}

static inline void seedscan_add_term(const struct seedscan_bag *bag, long term, float value, float *inputs) {
    for (const struct seedscan_slot *slot = bag->slots; slot < bag->slots + bag->slot_count; slot++) {
        if (slot->weights != NULL) {
            const int half = slot->weights[term] & 0x7fff, power = half >> 10;
            const float size = ldexpf((float)(power ? (half & 0x3ff) | 0x400 : half << 1), power - 25 + slot->number);
            inputs[slot->place] += (slot->weights[term] >> 15 ? -size : size) * value;
        } else if (slot->number == term) {
            inputs[slot->place] = value;
        }
    }
}

static inline void seedscan_add_index(const struct seedscan_bag *bag, uint32_t index, float value, float *inputs) {
    long low = 0, high = bag->term_count;
    while (low < high) {
        const long middle = (low + high) / 2;
        if (bag->indices[middle] < index) low = middle + 1; else high = middle;
    }
    if (low < bag->term_count && bag->indices[low] == index && !isnan(value)) seedscan_add_term(bag, low, value, inputs);
}

/* A search for every term at once. Each of the `open` matches is a run of terms that start alike. */
struct seedscan_search {
    const struct seedscan_bag *bag;
    struct { long low, high, depth; } matches[SEEDSCAN_LONGEST_TERM + 1];
    long open, length, last;
    unsigned char is_found[SEEDSCAN_MOST_TERMS / 8 + 1];
};

/* The first of a run of terms whose symbol at `depth` is `least` or more. */
static inline long seedscan_first_term(const struct seedscan_bag *bag, long low, long high, long depth, long least) {
    while (low < high) {
        const long middle = (low + high) / 2;
        if ((long)bag->symbols[(long)bag->starts[middle] + depth] < least) low = middle + 1; else high = middle;
    }
    return low;
}

static inline void seedscan_add_symbol(struct seedscan_search *search, long symbol, float *inputs) {
    const struct seedscan_bag *bag = search->bag;
    const long open = search->open + 1;
    if (symbol == SEEDSCAN_SPACE && search->last == symbol) return;
    search->matches[open - 1].low = search->matches[open - 1].depth = 0;
    search->matches[open - 1].high = bag->term_count;
    search->last = symbol, search->length++, search->open = 0;
    SEEDSCAN_EACH(match, open) {
        const long depth = search->matches[match].depth;
        long low = seedscan_first_term(bag, search->matches[match].low, search->matches[match].high, depth, symbol);
        const long high = seedscan_first_term(bag, low, search->matches[match].high, depth, symbol + 1);
        if (low < high && (long)bag->starts[low + 1] - (long)bag->starts[low] == depth + 1) {
            if (!(search->is_found[low / 8] >> low % 8 & 1)) seedscan_add_term(bag, low, 1.0f, inputs);
            search->is_found[low / 8] |= (unsigned char)(1 << low % 8);
            low++;
        }
        if (low == high) continue;
        search->matches[search->open].low = low, search->matches[search->open].high = high;
        search->matches[search->open++].depth = depth + 1;
    }
}

/* Takes one character of UTF-8. Gives 0 for one that is ignored. */
static inline long seedscan_next_symbol(const struct seedscan_bag *bag, struct seedscan_text *text) {
    uint32_t point = (unsigned char)*text->at++;
    int more = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : point >= 0xc0;
    long low = 0, high = bag->point_count;
    if (more) point &= 0x3fu >> more;
    for (; more > 0 && text->at < text->end && (*text->at & 0xc0) == 0x80; more--) point = point << 6 | (uint32_t)(*text->at++ & 0x3f);
    for (size_t range = 0; range < sizeof seedscan_ignored / sizeof *seedscan_ignored; range += 2) {
        if (seedscan_ignored[range] <= point && point <= seedscan_ignored[range + 1]) return 0;
    }
    while (low < high) {
        const long middle = (low + high) / 2;
        if (bag->points[middle] < point) low = middle + 1; else high = middle;
    }
    return !more && low < bag->point_count && bag->points[low] == point ? (long)bag->point_symbols[low] : SEEDSCAN_SPACE;
}

static inline void seedscan_add_text(const struct seedscan_bag *bag, struct seedscan_text text, float *inputs) {
    struct seedscan_search search;
    memset(&search, 0, sizeof search);
    search.bag = bag;
    seedscan_add_symbol(&search, SEEDSCAN_START, inputs);
    seedscan_add_symbol(&search, SEEDSCAN_SPACE, inputs);
    while (text.at < text.end) {
        const long symbol = seedscan_next_symbol(bag, &text);
        if (symbol >= bag->first_alone) seedscan_add_symbol(&search, SEEDSCAN_SPACE, inputs);
        if (symbol != 0) seedscan_add_symbol(&search, symbol, inputs);
        if (symbol >= bag->first_alone) seedscan_add_symbol(&search, SEEDSCAN_SPACE, inputs);
    }
    seedscan_add_symbol(&search, SEEDSCAN_SPACE, inputs);
    seedscan_add_symbol(&search, SEEDSCAN_END, inputs);
    for (const struct seedscan_slot *slot = bag->slots; slot < bag->slots + bag->slot_count; slot++) {
        if (slot->weights != NULL) inputs[slot->place] /= sqrtf((float)search.length);
        else if (slot->number == SEEDSCAN_LENGTH) inputs[slot->place] = (float)search.length;
    }
}

static inline int seedscan_add_pairs(const struct seedscan_bag *bag, struct seedscan_text text, float *inputs) {
    while (text.at < text.end) {
        struct seedscan_text word = text;
        int digits;
        double index = 0, value;
        if (!seedscan_is_digit(word)) return -1;
        while (seedscan_is_digit(word)) index = 10 * index + (*word.at++ - '0');
        if (index > UINT32_MAX || !seedscan_take(&word, ":")) return -1;
        for (text.at = word.at; text.at < text.end && *text.at != ' ' && *text.at != '\t';) text.at++;
        word.end = text.at;
        value = seedscan_plain(word, &digits);
        if (!(fabs(value) <= FLT_MAX) && !seedscan_has_same_letters(word, "nan")) return -1;
        seedscan_add_index(bag, (uint32_t)index, (float)value, inputs);
        while (seedscan_take(&text, " ") || seedscan_take(&text, "\t")) continue;
    }
    return 0;
}

SEEDSCAN_API int seedscan_terms(int input, const char *cell, float *inputs) {
    const struct seedscan_text text = seedscan_trimmed(cell);
    const struct seedscan_bag *bag = seedscan_start_bag(input, 0.0f, inputs);
    if (bag == NULL) return -1;
    if (bag->first_alone == 0) return seedscan_add_pairs(bag, text, inputs);
    if (seedscan_is_missing(text)) seedscan_start_bag(input, NAN, inputs); else seedscan_add_text(bag, text, inputs);
    return 0;
}

SEEDSCAN_API int seedscan_sparse(int input, const uint32_t *indices, const float *values, size_t count, float *inputs) {
    const struct seedscan_bag *bag = seedscan_start_bag(input, 0.0f, inputs);
    if (bag == NULL || bag->first_alone != 0) return -1;
    for (size_t place = 0; place < count; place++) seedscan_add_index(bag, indices[place], values[place], inputs);
    return 0;
}
