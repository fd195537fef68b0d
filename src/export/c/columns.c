/* The place of `text` in a list, or else that of the list's end. */
static long seedscan_find(const char *const *list, const char *text) {
    long place = 0;
    while (list[place] != NULL && strcmp(list[place], text) != 0) place++;
    return place;
}

SEEDSCAN_API float seedscan_category(int input, const char *text) {
    if (input < 0 || input >= SEEDSCAN_INPUTS || seedscan_columns[input].categories == NULL) return NAN;
    if (text == NULL) return NAN;
    const char *const *categories = seedscan_columns[input].categories;
    const long code = seedscan_find(categories, text);
    /* A word such as None is missing only in a column that does not have it as a category. */
    if (categories[code] == NULL && seedscan_missing[seedscan_find(seedscan_missing, text)] != NULL) return NAN;
    return (float)code;
}

SEEDSCAN_API const char *seedscan_input_name(int input) {
    return input < 0 || input >= SEEDSCAN_INPUTS ? NULL : seedscan_columns[input].name;
}
