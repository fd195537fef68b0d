/* Fills `inputs` from a row's SEEDSCAN_INPUTS cells, as UTF-8 text; NULL is a missing cell. Returns 0, or the number
 * from 1 of the first cell that is no number or date where it should be one. */
SEEDSCAN_API int seedscan_row(const char *const *cells, float *inputs);

/* The value to pass for `text` in a category's input: NaN for NULL, "" and the model's other words for missing. */
SEEDSCAN_API float seedscan_category(int input, const char *text);

/* The value to pass for a time, in seconds since 1970, in an input of dates. NaN for any other input. */
SEEDSCAN_API float seedscan_time(int input, long long seconds);

/* The name of an input's column, or NULL if there is no such input. Inputs count from 0. */
SEEDSCAN_API const char *seedscan_input_name(int input);

struct seedscan_column {
    const char *name, *unit;
    /* Each list ends with NULL, and is NULL itself unless the column has categories. */
    const char *const *categories, *const *spellings;
    /* For each of the spellings, and then for any other text. */
    const float *codes;
    /* The seconds that a date counts from, or NaN; and the order of 1/3/24: unknown, dmy, mdy or ymd. */
    double origin;
    int32_t order;
};
