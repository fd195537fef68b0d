static inline int seedscan_is_missing(struct seedscan_text text) {
    int digits;
    const double number = seedscan_plain(text, &digits);
    for (long word = 0; !isnan(number) && seedscan_missing[word] != NULL; word++) {
        if (seedscan_plain(seedscan_trimmed(seedscan_missing[word]), &digits) == number) return 1;
    }
    return seedscan_missing[seedscan_find(seedscan_missing, text)] != NULL;
}

/* What a category stands for, if it is a number that a spreadsheet keeps whole, or a word for true or false. */
static inline double seedscan_meaning(struct seedscan_text text) {
    static const char *const truths[] = {
        "false", "true", "falsch", "wahr", "faux", "vrai", "falso", "verdadero", "onwaar", "waar",
    };
    int digits = 0;
    const double number = seedscan_plain(text, &digits);
    for (int word = 0; isnan(number) && word < 10; word++) {
        if (seedscan_has_same_letters(text, truths[word])) return word % 2;
    }
    return digits <= 15 ? number : NAN;
}

SEEDSCAN_API float seedscan_category(int input, const char *cell) {
    const struct seedscan_text text = seedscan_trimmed(cell);
    const struct seedscan_column *column;
    long code, spelling, alike = 0, only = 0;
    double meaning;
    if (input < 0 || input >= SEEDSCAN_COLUMNS || seedscan_columns[input].categories == NULL) return NAN;
    column = &seedscan_columns[input];
    code = seedscan_find(column->categories, text);
    if (column->categories[code] != NULL) return (float)code;
    spelling = seedscan_find(column->spellings, text);
    if (column->spellings[spelling] != NULL) return column->codes[spelling];
    if (seedscan_is_missing(text)) return NAN;
    meaning = seedscan_meaning(text);
    for (code = 0; SEEDSCAN_RULES >= 2 && column->categories[code] != NULL; code++) {
        const char *category = column->categories[code];
        if (isnan(meaning) ? seedscan_has_same_letters(text, category)
                           : seedscan_meaning(seedscan_trimmed(category)) == meaning) {
            alike++, only = code;
        }
    }
    return alike == 1 ? (float)only : column->codes[spelling];
}
