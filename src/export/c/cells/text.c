/* A cell without the spaces round it. None of this depends on the locale. */
struct seedscan_text { const char *at, *end; };

static inline int seedscan_is_digit(struct seedscan_text text) {
    return text.at < text.end && *text.at >= '0' && *text.at <= '9';
}

/* Passes over `word`, if it comes next. */
static inline int seedscan_take(struct seedscan_text *text, const char *word) {
    const size_t length = strlen(word);
    if (length == 0 || (size_t)(text->end - text->at) < length || memcmp(text->at, word, length) != 0) return 0;
    text->at += length;
    return 1;
}

static inline struct seedscan_text seedscan_trimmed(const char *cell) {
    struct seedscan_text text;
    text.at = cell == NULL ? "" : cell;
    text.end = text.at + strlen(text.at);
    while (text.at < text.end && strchr(" \t\r\n", *text.at) != NULL) text.at++;
    while (text.at < text.end && strchr(" \t\r\n", text.end[-1]) != NULL) text.end--;
    return text;
}

/* The place of `text` in a list, or else that of the list's end. */
static inline long seedscan_find(const char *const *list, struct seedscan_text text) {
    const size_t length = (size_t)(text.end - text.at);
    long place = 0;
    while (list[place] != NULL && (strncmp(list[place], text.at, length) != 0 || list[place][length] != '\0')) place++;
    return place;
}

static inline int seedscan_has_same_letters(struct seedscan_text text, const char *word) {
    for (; text.at < text.end && *word != '\0'; text.at++, word++) {
        const char small = (char)(*word | 0x20);
        if (*text.at != *word && (small < 'a' || small > 'z' || (*text.at | 0x20) != small)) return 0;
    }
    return text.at == text.end && *word == '\0';
}

/* Up to `most` digits; -1 if there is none. */
static inline long seedscan_whole(struct seedscan_text *text, int most) {
    long value = seedscan_is_digit(*text) ? 0 : -1;
    while (most-- > 0 && seedscan_is_digit(*text)) value = 10 * value + (*text->at++ - '0');
    return value;
}

/* How many digits come next. */
static inline int seedscan_count_digits(struct seedscan_text text) {
    int digits = 0;
    for (; digits < 100 && seedscan_is_digit(text); text.at++) digits++;
    return digits;
}
