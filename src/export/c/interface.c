/* Fills `inputs` from a row's SEEDSCAN_COLUMNS cells, as UTF-8 text; NULL is a missing cell. Returns 0, or the number
 * from 1 of the first cell that is no number or date where it should be one. */
SEEDSCAN_API int seedscan_row(const char *const *cells, float *inputs);

/* The value to pass for `text` in a category's input: NaN for NULL, "" and the model's other words for missing. */
SEEDSCAN_API float seedscan_category(int input, const char *text);

/* The value to pass for a time, in seconds since 1970 on its own clock, in an input of dates; NaN in any other. */
SEEDSCAN_API float seedscan_time(int input, long long seconds);

/* The value to pass for a number. It differs from the number only in a column of numbers too near zero for a float. */
SEEDSCAN_API float seedscan_value(int input, double number);

/* The name of an input's column, or NULL if there is no such input. Inputs count from 0. */
SEEDSCAN_API const char *seedscan_input_name(int input);

enum { SEEDSCAN_USUAL_NOTATION, SEEDSCAN_MEASURES, SEEDSCAN_DURATIONS, SEEDSCAN_DOTTED_CLOCKS, SEEDSCAN_TERMS };
enum { SEEDSCAN_NO_ORDER, SEEDSCAN_DMY, SEEDSCAN_MDY, SEEDSCAN_YMD };

struct seedscan_column {
    const char *name, *unit;
    /* Each list ends with NULL, and is NULL itself unless the column has categories. */
    const char *const *categories, *const *spellings;
    /* For each of the spellings, and then for any other text. */
    const float *codes;
    /* What a number is divided by, or 0 for its logarithm; and the seconds that a date counts from, or NaN. */
    double divisor, origin;
    uint8_t notation;
    /* The order of 1/3/24; whether 1.3.2024 follows it; the latest two-digit year; the time of a day without one. */
    uint8_t order, is_strict;
    int32_t last_year, usual_time;
};
