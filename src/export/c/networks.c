#define SEEDSCAN_EACH(place, count) for (long place = 0; place < (count); place++)

/* `weights` is (inputs, units). Compilers vectorise the first loop over the units even at -O2, as it has no remainder.
 * Many inputs are mostly categories that are off, which are then worth passing over. */
#define SEEDSCAN_LAYER(weights, biases, from, inputs, to, units) \
    SEEDSCAN_EACH(unit, units) to[unit] = biases[unit]; \
    SEEDSCAN_EACH(input, inputs) { \
        if (inputs > 256 && from[input] == 0.0f) continue; \
        SEEDSCAN_EACH(unit, units / 4 * 4) to[unit] += weights[input * units + unit] * from[input]; \
        for (long unit = units / 4 * 4; unit < units; unit++) to[unit] += weights[input * units + unit] * from[input]; \
    }

static inline float seedscan_sigmoid(float x) {
    return 1.0f / (1.0f + expf(-x));
}

static inline float seedscan_clamp(float x, float low, float high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

static inline float seedscan_curve(int activation, float x) {
    switch (activation) {
    case SEEDSCAN_TANH: return tanhf(x);
    case SEEDSCAN_SIGMOID: return seedscan_sigmoid(x);
    case SEEDSCAN_RSLOG: return copysignf(log1pf(fabsf(x)), x);
    case SEEDSCAN_ESIG: return 2.0f * seedscan_sigmoid(x) - 1.0f;
    case SEEDSCAN_MSIG: return seedscan_sigmoid(5.0f - 2.0f * fabsf(x)) * SEEDSCAN_MSIG_GAIN;
    case SEEDSCAN_EMSIG: return 2.0f * seedscan_sigmoid(5.0f - 2.0f * fabsf(x)) * SEEDSCAN_MSIG_GAIN - 1.0f;
    default: return expf(-x * x);
    }
}

/* Short, so that it is inlined. */
static inline float seedscan_activate(int activation, float x) {
    if (activation == SEEDSCAN_RELU) return x < 0.0f ? 0.0f : x;
    if (activation == SEEDSCAN_SWISH) return x * seedscan_sigmoid(x);
    return activation == SEEDSCAN_LINEAR ? x : seedscan_curve(activation, x);
}

static inline float seedscan_raw_of(const struct seedscan_raw_feature *it, const float *columns) {
    return columns[it->column];
}

static inline float seedscan_scaled_of(const struct seedscan_scaled_feature *it, const float *columns) {
    const float x = isnan(columns[it->column]) ? 0.0f : (columns[it->column] - it->median) * it->scale;
    const float size = fabsf(x) < SEEDSCAN_LARGEST_SCALED ? fabsf(x) : SEEDSCAN_LARGEST_SCALED;
    return (copysignf(logf(1.0f + size), x) - it->mean) * it->gain;
}

static inline float seedscan_gap_of(const struct seedscan_gap_feature *it, const float *columns) {
    return isnan(columns[it->column]) ? 1.0f : 0.0f;
}

static inline float seedscan_category_of(const struct seedscan_category_feature *it, const float *columns) {
    return (float)(columns[it->column] == it->code);
}

static inline float seedscan_other_of(const struct seedscan_other_feature *it, const float *columns, const float *values) {
    float other = isnan(columns[it->column]) ? 0.0f : 1.0f;
    SEEDSCAN_EACH(named, it->count) other -= values[it->first + named];
    return other;
}

static inline float seedscan_ramp_of(const struct seedscan_ramp_feature *it, const float *columns) {
    const float x = columns[it->column], ramp = seedscan_clamp((x - it->from) * it->slope, 0.0f, 1.0f) - it->at_median;
    return isnan(x) ? 0.0f : ramp;
}
