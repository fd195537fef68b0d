/*
 * A classifier exported by seedscan 0.1.0. C99; link with -lm.
 * It allocates nothing and keeps no state, so any thread may call it.
 *
 * Cutoff: 0.3845887379276422
 * Inputs, unscaled, with NaN for a missing value:
 *     0  "length"
 *     1  "depth"
 *     2  "stamp"
 *     3  "kind", from seedscan_category
 */

#ifndef SEEDSCAN_M76D956E9DC6AECF3
#define SEEDSCAN_M76D956E9DC6AECF3

#define SEEDSCAN_INPUTS 4
#define SEEDSCAN_OUTPUTS 1
#define SEEDSCAN_WIDEST 4
#define SEEDSCAN_SCORE SEEDSCAN_SIGMOID
#define SEEDSCAN_OUTPUT_CUTOFF -0x1.e16624p-2f
#define SEEDSCAN_MSIG_GAIN 0x1.01b994p0f
#define SEEDSCAN_LARGEST_SCALED 0x1.93e594p99f
#define SEEDSCAN_API extern

#include <math.h>
#include <stddef.h>
#include <string.h>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "NaN stands for a missing value: compile this file without -ffast-math and -ffinite-math-only."
#endif

/* The score of one sample, or NaN if it has none. `inputs` holds SEEDSCAN_INPUTS values. */
SEEDSCAN_API float seedscan_score(const float *inputs);

/* 1 for a positive sample and 0 for a negative one; -1 if it has no score, or the model has no cutoff. */
SEEDSCAN_API int seedscan_predict(const float *inputs);

/* All SEEDSCAN_OUTPUTS scores of one sample. The first is that of seedscan_score. */
SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores);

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

static const char *const seedscan_missing[] = {
    "", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "-nan", "\077", ".", "null", "Null", "NULL", "None", "#N/A", "#NA",
    "<NA>", "\134N", NULL,
};
static const char *const seedscan_categories_3[] = {
    "intron", "repeat", "exon", NULL,
};
static const struct seedscan_column seedscan_columns[] = {
    {"length", NULL}, {"depth", NULL}, {"stamp", NULL}, {"kind", seedscan_categories_3},
};

static const struct seedscan_feature seedscan_features_0[] = {
    {SEEDSCAN_SCALED, 0, 0x1.251eb8p1f, 0x1.078292p0f, -0x1.252f26p-6f, 0x1.63c96ep0f},
    {SEEDSCAN_SCALED, 1, -0x1.1eb852p-4f, 0x1.48c3c0p0f, 0x1.4113a0p-5f, 0x1.62984ep0f},
    {SEEDSCAN_MISSING, 1, 0.0f, 0.0f, 0.0f, 0.0f},
    {SEEDSCAN_SCALED, 2, 0x1.312dd8p22f, 0x1.548176p-5f, -0x1.3caa72p-4f, 0x1.688210p0f},
    {SEEDSCAN_CATEGORY, 3, 0.0f, 0.0f, 0.0f, 0.0f}, {SEEDSCAN_CATEGORY, 3, 0x1.000000p0f, 0.0f, 0.0f, 0.0f},
    {SEEDSCAN_CATEGORY, 3, 0x1.000000p1f, 0.0f, 0.0f, 0.0f}, {SEEDSCAN_OTHER_CATEGORY, 3, 0.0f, 0.0f, 0.0f, 0.0f},
};
static const float seedscan_weights_0_0[] = {
    -0x1.dcba0ep-1f, 0x1.226f42p-2f, -0x1.97dd2ap-1f, 0x1.8eac06p-4f, -0x1.89f9c8p-2f, -0x1.d824cap-2f, 0x1.1ffc84p-1f,
    -0x1.9660c0p-2f, 0x1.52468ap-6f, 0x1.73f978p-1f, -0x1.a17bc8p-1f, 0x1.154d6ep0f, 0x1.351dacp-1f, -0x1.f327d8p-1f,
    0x1.cf7abep-1f, -0x1.2b999ep-1f, 0x1.809672p-2f, 0x1.07e5bep0f, -0x1.83e33cp-1f, -0x1.5286d8p-2f, 0x1.b7bc08p-1f,
    -0x1.9f5c2cp-2f, -0x1.3426e6p0f, 0x1.21678ap-2f, 0x1.12d44ap-1f, 0x1.3c55d8p0f, -0x1.81dbd2p-1f, -0x1.3ff956p0f,
    -0x1.f67300p-1f, -0x1.daa074p-1f, 0x1.eff930p-1f, -0x1.3fc9f4p-1f,
};
static const float seedscan_biases_0_0[] = {
    -0x1.7de29cp-4f, 0x1.80bfc2p-4f, -0x1.476660p-3f, -0x1.6d079ep-3f,
};
static const unsigned char seedscan_activations_0_0[] = {
    SEEDSCAN_RELU, SEEDSCAN_RSLOG, SEEDSCAN_SWISH, SEEDSCAN_TANH,
};
static const float seedscan_weights_0_1[] = {
    0x1.bd4302p-2f, 0x1.1168e6p0f, 0x1.2d5adap-1f, 0x1.e5456ap-1f, 0x1.3a929ep-2f, 0x1.f2865cp-1f, 0x1.541642p-2f,
    0x1.ee8a68p-1f, -0x1.6f43ecp-1f, -0x1.bfeb10p-1f, 0x1.9bb552p-1f, -0x1.3d847ap0f,
};
static const float seedscan_biases_0_1[] = {
    0x1.b18b36p-6f, -0x1.404baap-3f, 0x1.106ad2p-3f,
};
static const unsigned char seedscan_activations_0_1[] = {
    SEEDSCAN_RELU, SEEDSCAN_RELU, SEEDSCAN_RSLOG,
};
static const float seedscan_weights_0_2[] = {
    -0x1.505996p-2f, -0x1.3c0040p-6f, 0x1.0daf80p-3f,
};
static const float seedscan_biases_0_2[] = {
    -0x1.52f990p-1f,
};
static const unsigned char seedscan_activations_0_2[] = {
    SEEDSCAN_LINEAR,
};
static const struct seedscan_layer seedscan_layers_0[] = {
    {8, 4, seedscan_weights_0_0, seedscan_biases_0_0, seedscan_activations_0_0},
    {4, 3, seedscan_weights_0_1, seedscan_biases_0_1, seedscan_activations_0_1},
    {3, 1, seedscan_weights_0_2, seedscan_biases_0_2, seedscan_activations_0_2},
};
static const struct seedscan_feature seedscan_features_2[] = {
    {SEEDSCAN_SCALED, 0, 0x1.251eb8p1f, 0x1.078292p0f, -0x1.252f26p-6f, 0x1.63c96ep0f},
    {SEEDSCAN_SCALED, 1, -0x1.1eb852p-4f, 0x1.48c3c0p0f, 0x1.4113a0p-5f, 0x1.62984ep0f},
    {SEEDSCAN_MISSING, 1, 0.0f, 0.0f, 0.0f, 0.0f},
    {SEEDSCAN_SCALED, 2, 0x1.312dd8p22f, 0x1.548176p-5f, -0x1.3caa72p-4f, 0x1.688210p0f},
    {SEEDSCAN_CATEGORY, 3, 0.0f, 0.0f, 0.0f, 0.0f}, {SEEDSCAN_CATEGORY, 3, 0x1.000000p0f, 0.0f, 0.0f, 0.0f},
    {SEEDSCAN_CATEGORY, 3, 0x1.000000p1f, 0.0f, 0.0f, 0.0f}, {SEEDSCAN_OTHER_CATEGORY, 3, 0.0f, 0.0f, 0.0f, 0.0f},
    {SEEDSCAN_RAMP, 0, 0x1.70a3d8p-4f, 0x1.0ee644p-1f, 0x1.000000p0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 0, 0x1.fae148p0f, 0x1.014954p-1f, 0x1.3f08fep-3f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 1, -0x1.2f5c28p1f, 0x1.bd37a8p-2f, 0x1.000000p0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 1, -0x1.1eb852p-4f, 0x1.7e16eep-2f, 0.0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 2, 0x1.312d04p22f, 0x1.745d18p-6f, 0x1.000000p0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 2, 0x1.312db4p22f, 0x1.745d18p-6f, 0x1.a2e8bcp-3f, 0x1.000000p0f},
};
static const float seedscan_weights_1_0[] = {
    0x1.e8f780p-2f, -0x1.d3c182p-3f, 0x1.0e1f5cp0f, -0x1.b1f30ap-1f, -0x1.592e6ap-1f, -0x1.051d90p-2f, -0x1.6e827ep-1f,
    -0x1.a7b65ap-1f, -0x1.b04f4ep-1f, -0x1.806f5ap-4f, -0x1.48ecf4p-1f, 0x1.1e89dcp-2f, -0x1.b658d8p-2f, 0x1.12debcp0f,
    -0x1.701738p-1f, 0x1.0eff72p0f, 0x1.0dfa58p0f, -0x1.2e5c1ep-2f, -0x1.d96072p-1f, -0x1.1d8884p-3f, -0x1.300cc2p0f,
    -0x1.b80eacp-1f, 0x1.a70cc0p-2f, -0x1.3a8f3ap-1f, -0x1.2d89b6p0f, 0x1.8bdb4cp-3f, 0x1.96b6fcp-1f, -0x1.ca821cp-1f,
    0x1.65d970p-3f, 0x1.ed58f8p-3f, 0x1.d5a5bcp-1f, -0x1.2983c4p-1f, -0x1.634b1cp-6f, -0x1.60d9f4p-6f, 0x1.66e248p-6f,
    0x1.60f96cp-6f, -0x1.67f3e6p-7f, -0x1.4cff94p-6f, 0x1.476deap-10f, 0x1.353958p-6f, -0x1.404340p-6f, -0x1.51aa6cp-6f,
    0x1.357348p-6f, 0x1.17d950p-6f, -0x1.c48c7ep-7f, -0x1.63253cp-6f, 0x1.b99da8p-8f, -0x1.3e8dfcp-6f, -0x1.1f6ab4p-6f,
    -0x1.65dc08p-6f, 0x1.89f218p-7f, 0x1.6a4e5cp-6f, -0x1.509ac2p-7f, -0x1.017a7cp-10f, 0x1.c1c416p-7f, -0x1.05f64ep-6f,
};
static const float seedscan_biases_1_0[] = {
    0x1.66667cp-6f, 0x1.86b16cp-6f, -0x1.99a1dap-7f, -0x1.83fd72p-6f,
};
static const unsigned char seedscan_activations_1_0[] = {
    SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH,
};
static const float seedscan_weights_1_1[] = {
    -0x1.aaed74p-2f, -0x1.f7edaep-3f, -0x1.bcb7b0p-2f, 0x1.593db6p-1f, -0x1.cf46d6p-1f, -0x1.2a0b5ap-1f,
    -0x1.a62292p-1f, -0x1.01b3c4p-3f, 0x1.a27a48p-1f, 0x1.344156p-1f, -0x1.c1d584p-1f, -0x1.000820p0f, 0x1.d7267ep-2f,
    -0x1.013c82p-1f, 0x1.9d0398p-1f, 0x1.bd137ap-1f,
};
static const float seedscan_biases_1_1[] = {
    -0x1.eb505cp-7f, -0x1.42fd32p-7f, -0x1.477d6ap-6f, -0x1.8575cap-6f,
};
static const unsigned char seedscan_activations_1_1[] = {
    SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH,
};
static const float seedscan_weights_1_2[] = {
    0x1.224adcp-1f, 0x1.351d6ep-2f, 0x1.dd254cp-2f, 0x1.28cefep-3f,
};
static const float seedscan_biases_1_2[] = {
    -0x1.6d8b90p-1f,
};
static const unsigned char seedscan_activations_1_2[] = {
    SEEDSCAN_LINEAR,
};
static const struct seedscan_layer seedscan_layers_1[] = {
    {14, 4, seedscan_weights_1_0, seedscan_biases_1_0, seedscan_activations_1_0},
    {4, 4, seedscan_weights_1_1, seedscan_biases_1_1, seedscan_activations_1_1},
    {4, 1, seedscan_weights_1_2, seedscan_biases_1_2, seedscan_activations_1_2},
};
static const struct seedscan_network seedscan_networks[] = {
    {seedscan_features_0, seedscan_layers_0, 3}, {seedscan_features_2, seedscan_layers_1, 3},
};

static float seedscan_sigmoid(float x) {
    return 1.0f / (1.0f + expf(-x));
}

static float seedscan_clamp(float x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}

static float seedscan_activate(int activation, float x) {
    switch (activation) {
    case SEEDSCAN_RELU: return x <= 0.0f ? 0.0f : x;
    case SEEDSCAN_SWISH: return x * seedscan_sigmoid(x);
    case SEEDSCAN_TANH: return tanhf(x);
    case SEEDSCAN_SIGMOID: return seedscan_sigmoid(x);
    case SEEDSCAN_RSLOG: return copysignf(log1pf(fabsf(x)), x);
    case SEEDSCAN_ESIG: return 2.0f * seedscan_sigmoid(x) - 1.0f;
    case SEEDSCAN_MSIG: return seedscan_sigmoid(5.0f - 2.0f * fabsf(x)) * SEEDSCAN_MSIG_GAIN;
    case SEEDSCAN_EMSIG: return 2.0f * seedscan_sigmoid(5.0f - 2.0f * fabsf(x)) * SEEDSCAN_MSIG_GAIN - 1.0f;
    case SEEDSCAN_BELL: return expf(-x * x);
    default: return x;
    }
}

/* `named` is the input that last matched one of its own categories, whose features come before its other one. */
static float seedscan_encode(const struct seedscan_feature *feature, const float *inputs, long *named) {
    float x = inputs[feature->input];
    float line = isnan(x) ? 0.0f : (x - feature->origin) * feature->slope;
    switch (feature->kind) {
    case SEEDSCAN_SCALED:
        line = seedscan_clamp(line, -SEEDSCAN_LARGEST_SCALED, SEEDSCAN_LARGEST_SCALED);
        return (seedscan_activate(SEEDSCAN_RSLOG, line) - feature->centre) * feature->gain;
    case SEEDSCAN_RAMP: return isnan(x) ? 0.0f : seedscan_clamp(line, 0.0f, 1.0f) - feature->centre;
    case SEEDSCAN_MISSING: return isnan(x) ? 1.0f : 0.0f;
    case SEEDSCAN_CATEGORY:
        if (x != feature->origin) return 0.0f;
        *named = feature->input;
        return 1.0f;
    case SEEDSCAN_OTHER_CATEGORY: return isnan(x) || *named == feature->input ? 0.0f : 1.0f;
    default: return x;
    }
}

/* Adds one network's outputs to `totals`. */
static void seedscan_run(const struct seedscan_network *network, const float *inputs, float *totals) {
    float values[SEEDSCAN_WIDEST] = {0.0f}, sums[SEEDSCAN_WIDEST];
    long named = -1;
    for (int depth = 0; depth < network->depth; depth++) {
        const struct seedscan_layer *layer = &network->layers[depth];
        for (long unit = 0; unit < layer->units; unit++) sums[unit] = layer->biases[unit];
        for (long input = 0; input < layer->inputs; input++) {
            const float *weights = &layer->weights[input * layer->units];
            float value = depth == 0 ? seedscan_encode(&network->features[input], inputs, &named) : values[input];
            if (value == 0.0f) continue;
            for (long unit = 0; unit < layer->units; unit++) sums[unit] += weights[unit] * value;
        }
        for (long unit = 0; unit < layer->units; unit++) {
            values[unit] = seedscan_activate(layer->activations[unit], sums[unit]);
        }
    }
    for (long output = 0; output < SEEDSCAN_OUTPUTS; output++) totals[output] += values[output];
}

/* The networks' mean outputs, before any sigmoid. */
static void seedscan_outputs(const float *inputs, float *outputs) {
    const size_t networks = sizeof seedscan_networks / sizeof *seedscan_networks;
    for (long output = 0; output < SEEDSCAN_OUTPUTS; output++) outputs[output] = 0.0f;
    for (size_t network = 0; network < networks; network++) seedscan_run(&seedscan_networks[network], inputs, outputs);
    for (long output = 0; output < SEEDSCAN_OUTPUTS; output++) outputs[output] /= (float)networks;
}

SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores) {
    seedscan_outputs(inputs, scores);
    for (long output = 0; output < SEEDSCAN_OUTPUTS; output++) {
        scores[output] = isfinite(scores[output]) ? seedscan_activate(SEEDSCAN_SCORE, scores[output]) : NAN;
    }
}

SEEDSCAN_API float seedscan_score(const float *inputs) {
    float scores[SEEDSCAN_OUTPUTS];
    seedscan_scores(inputs, scores);
    return scores[0];
}

/* Scores saturate, so the decision is made on the output. */
SEEDSCAN_API int seedscan_predict(const float *inputs) {
    float outputs[SEEDSCAN_OUTPUTS];
    seedscan_outputs(inputs, outputs);
    if (!isfinite(outputs[0]) || isnan(SEEDSCAN_OUTPUT_CUTOFF)) return -1;
    return outputs[0] >= SEEDSCAN_OUTPUT_CUTOFF;
}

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

#endif
