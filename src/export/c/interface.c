/* Fills `inputs` from a row's SEEDSCAN_INPUTS cells, as UTF-8 text; NULL is a missing cell. Returns 0, or the number
 * from 1 of the first cell that is no number or date where it should be one. */
SEEDSCAN_API int seedscan_row(const char *const *cells, float *inputs);

/* The value to pass for `text` in a category's input: NaN for NULL, "" and the model's other words for missing. */
SEEDSCAN_API float seedscan_category(int input, const char *text);

/* The value to pass for a time, in seconds since 1970, in an input of dates. NaN for any other input. */
SEEDSCAN_API float seedscan_time(int input, long long seconds);

/* The name of an input's column, or NULL if there is no such input. Inputs count from 0. */
SEEDSCAN_API const char *seedscan_input_name(int input);

enum seedscan_activation {
    SEEDSCAN_RELU, SEEDSCAN_SWISH, SEEDSCAN_TANH, SEEDSCAN_SIGMOID, SEEDSCAN_RSLOG,
    SEEDSCAN_ESIG, SEEDSCAN_MSIG, SEEDSCAN_EMSIG, SEEDSCAN_BELL, SEEDSCAN_LINEAR
};

struct seedscan_raw_feature { int32_t column; };
struct seedscan_scaled_feature { int32_t column; float median, scale, mean, gain; };
struct seedscan_gap_feature { int32_t column; };
struct seedscan_category_feature { int32_t column; float code; };
/* On unless one of the `count` features from `first` is. */
struct seedscan_other_feature { int32_t column, first, count; };
struct seedscan_ramp_feature { int32_t column; float from, slope, at_median; };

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
