/* The place of `text` in a list, or else that of the list's end. */
static long seedscan_find(const char *const *list, const char *text) {
    long place = 0;
    while (list[place] != NULL && strcmp(list[place], text) != 0) place++;
    return place;
}

SEEDSCAN_API float seedscan_category(int input, const char *text) {
    if (input < 0 || input >= SEEDSCAN_INPUTS || seedscan_columns[input].categories == NULL) return NAN;
    if (text == NULL || seedscan_missing[seedscan_find(seedscan_missing, text)] != NULL) return NAN;
    return (float)seedscan_find(seedscan_columns[input].categories, text);
}

SEEDSCAN_API const char *seedscan_input_name(int input) {
    return input < 0 || input >= SEEDSCAN_INPUTS ? NULL : seedscan_columns[input].name;
}
