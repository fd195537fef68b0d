/* The value to pass for `text` in a category's input: NaN for NULL, "" and the model's other words for missing. */
SEEDSCAN_API float seedscan_category(int input, const char *text);

/* The name of an input's column, or NULL if there is no such input. Inputs count from 0. */
SEEDSCAN_API const char *seedscan_input_name(int input);

enum seedscan_activation {
    SEEDSCAN_RELU, SEEDSCAN_SWISH, SEEDSCAN_TANH, SEEDSCAN_SIGMOID, SEEDSCAN_RSLOG,
    SEEDSCAN_ESIG, SEEDSCAN_MSIG, SEEDSCAN_EMSIG, SEEDSCAN_BELL, SEEDSCAN_LINEAR
};

enum seedscan_kind {
    SEEDSCAN_RAW, SEEDSCAN_SCALED, SEEDSCAN_RAMP, SEEDSCAN_MISSING, SEEDSCAN_CATEGORY, SEEDSCAN_OTHER_CATEGORY
};

/* A scaled value or a ramp is (shape((x - origin) * slope) - centre) * gain. A category's code is its origin. */
struct seedscan_feature {
    enum seedscan_kind kind;
    long input;
    float origin, slope, centre, gain;
};

struct seedscan_layer {
    long inputs, units;
    const float *weights; /* (inputs, units) */
    const float *biases;
    const unsigned char *activations;
};

struct seedscan_network {
    const struct seedscan_feature *features;
    const struct seedscan_layer *layers;
    int depth;
};

struct seedscan_column {
    const char *name;
    const char *const *categories; /* ends with NULL; NULL itself for a number */
};
