/*
 * A classifier exported by seedscan 0.1.0. C99; link with -lm.
 * It allocates nothing and keeps no state, so any thread may call it.
 *
 * Cutoff: 0.4562845573727474
 * Inputs, unscaled, with NaN for a missing value:
 *     0  "column1"
 *     1  "column2"
 *     2  "column3"
 */

#ifndef SEEDSCAN_M2A7EC4D06AF25E2A
#define SEEDSCAN_M2A7EC4D06AF25E2A

#define SEEDSCAN_INPUTS 3
#define SEEDSCAN_OUTPUTS 2
#define SEEDSCAN_WIDEST 5
#define SEEDSCAN_SCORE SEEDSCAN_SIGMOID
#define SEEDSCAN_OUTPUT_CUTOFF -0x1.67089ap-3f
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
static const struct seedscan_column seedscan_columns[] = {
    {"column1", NULL}, {"column2", NULL}, {"column3", NULL},
};

static const struct seedscan_feature seedscan_features_2[] = {
    {SEEDSCAN_SCALED, 0, -0x1.0a3d70p-3f, 0x1.fb0cdcp0f, 0x1.49e6aap-4f, 0x1.66b45ap0f},
    {SEEDSCAN_SCALED, 1, -0x1.eb851ep-4f, 0x1.023698p1f, -0x1.543424p-6f, 0x1.6655e8p0f},
    {SEEDSCAN_SCALED, 2, -0x1.eb851ep-6f, 0x1.04b7bep1f, -0x1.df2b62p-9f, 0x1.63473ep0f},
    {SEEDSCAN_RAMP, 0, -0x1.000000p0f, 0x1.59f22ap0f, 0x1.000000p0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 0, -0x1.0a3d70p-2f, 0x1.a3ac10p-1f, 0x1.b47580p-4f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 1, -0x1.f5c290p-1f, 0x1.b96118p0f, 0x1.000000p0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 1, -0x1.99999ap-2f, 0x1.6db6dcp-1f, 0x1.99999ap-3f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 2, -0x1.e147aep-1f, 0x1.7303b6p0f, 0x1.000000p0f, 0x1.000000p0f},
    {SEEDSCAN_RAMP, 2, -0x1.000000p-2f, 0x1.9ce73ap-1f, 0x1.6b5ad6p-3f, 0x1.000000p0f},
};
static const float seedscan_weights_0_0[] = {
    0x1.aeca94p-1f, 0x1.bc7602p-1f, -0x1.5de570p0f, -0x1.2f09f4p0f, 0x1.02489cp-1f, -0x1.f6ef4ap-4f, 0x1.541c5ep-1f,
    0x1.f48002p-1f, -0x1.c51202p-3f, 0x1.c285f4p-2f, 0x1.20c032p-3f, -0x1.15d8c6p0f, 0x1.28cdd4p-3f, 0x1.342522p-4f,
    -0x1.a5bb80p-1f, 0x1.29b08ep-3f, -0x1.e8d426p-3f, -0x1.d4ac04p-4f, -0x1.1b4cdcp-2f, 0x1.c166b0p-3f, 0x1.3ea1a0p-2f,
    -0x1.8813dep-3f, 0x1.07a060p-3f, -0x1.0b19bep-2f, 0x1.5e2ce8p-3f, -0x1.ece4aep-11f, 0x1.1f3f84p-2f, 0x1.6421b6p-2f,
    -0x1.614d22p-2f, -0x1.2f65b0p-2f, 0x1.302c9ep-7f, 0x1.4affa8p-2f, 0x1.804a96p-2f, -0x1.845dbcp-8f, -0x1.2d0674p-2f,
    -0x1.3c59f6p-2f, 0x1.050728p-3f, -0x1.8d889ap-3f, -0x1.d41a9ap-5f, -0x1.abb12cp-6f, 0x1.2aed08p-9f, 0x1.42c3eap-6f,
    -0x1.0aa32ep-2f, 0x1.c5e724p-3f, 0x1.22edf4p-8f,
};
static const float seedscan_biases_0_0[] = {
    0x1.7e162ep-2f, -0x1.05e3d4p-3f, 0x1.0d4b26p-2f, 0x1.764e72p-2f, -0x1.ea2c30p-3f,
};
static const unsigned char seedscan_activations_0_0[] = {
    SEEDSCAN_RELU, SEEDSCAN_RELU, SEEDSCAN_RELU, SEEDSCAN_RELU, SEEDSCAN_RELU,
};
static const float seedscan_weights_0_1[] = {
    0x1.9c8c94p-1f, -0x1.ebc998p-4f, 0x1.0afd02p-4f, 0x1.1a0a6cp-2f, -0x1.729c02p-2f, 0x1.eb7eb6p-2f, -0x1.b2f6acp-1f,
    -0x1.530f72p-2f, 0x1.edb3f2p-3f, -0x1.9f2a7cp-3f,
};
static const float seedscan_biases_0_1[] = {
    -0x1.53dcd8p-3f, -0x1.2fc476p-2f,
};
static const unsigned char seedscan_activations_0_1[] = {
    SEEDSCAN_LINEAR, SEEDSCAN_LINEAR,
};
static const struct seedscan_layer seedscan_layers_0[] = {
    {9, 5, seedscan_weights_0_0, seedscan_biases_0_0, seedscan_activations_0_0},
    {5, 2, seedscan_weights_0_1, seedscan_biases_0_1, seedscan_activations_0_1},
};
static const float seedscan_weights_1_0[] = {
    0x1.ade8e8p-2f, -0x1.4ab2a0p-2f, -0x1.7a4ae6p0f, -0x1.89b842p-2f, -0x1.7aca4ap-1f, 0x1.5413b4p0f, 0x1.55934ap-2f,
    0x1.01d738p-7f, -0x1.9fe2d6p-1f, -0x1.729c2ep0f, -0x1.659cdep-2f, 0x1.15ea2ep0f, -0x1.74e068p-4f, -0x1.ba9c90p-4f,
    -0x1.94674ep-4f, 0x1.fd8b20p-8f, -0x1.d1a3f0p-4f, 0x1.ee6bfcp-4f, -0x1.0d1050p-6f, -0x1.eef06ap-4f, 0x1.5b1fa2p-4f,
    -0x1.72528ep-5f, 0x1.95588ep-4f, 0x1.5b67f8p-4f, -0x1.270f76p-4f, 0x1.148a5cp-3f, 0x1.01f33ep-3f, 0x1.460e02p-5f,
    0x1.87a774p-4f, -0x1.5a1a80p-4f, -0x1.afe458p-5f, 0x1.7705d6p-4f, 0x1.bfa920p-4f, -0x1.3d8620p-8f, -0x1.bd150ep-4f,
    -0x1.deecc4p-4f,
};
static const float seedscan_biases_1_0[] = {
    -0x1.ee052ap-4f, 0x1.2f08f2p-3f, 0x1.f35e76p-4f, -0x1.0c7638p-3f,
};
static const unsigned char seedscan_activations_1_0[] = {
    SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH,
};
static const float seedscan_weights_1_1[] = {
    -0x1.57e49ep-2f, 0x1.dc99bcp-1f, -0x1.a640dep-1f, -0x1.760d42p-1f, -0x1.e5adbep-1f, -0x1.a8591ap-1f, 0x1.1858e2p-1f,
    -0x1.74af1ap-1f, 0x1.53a638p-2f, -0x1.0479eap-1f, 0x1.f16242p-1f, 0x1.6bf97cp-2f, 0x1.812070p-2f, -0x1.3df49ep-1f,
    0x1.8d739cp-1f, 0x1.e44e22p-1f,
};
static const float seedscan_biases_1_1[] = {
    0x1.4ba69cp-3f, -0x1.a2d122p-4f, -0x1.000e28p-5f, -0x1.19a696p-3f,
};
static const unsigned char seedscan_activations_1_1[] = {
    SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH, SEEDSCAN_SWISH,
};
static const float seedscan_weights_1_2[] = {
    -0x1.9809b6p-4f, -0x1.686a1cp-2f, -0x1.524d24p-3f, -0x1.38f784p-1f, -0x1.2bfda8p-1f, 0x1.60710cp-2f,
    -0x1.dd5e20p-3f, 0x1.828e72p-4f,
};
static const float seedscan_biases_1_2[] = {
    -0x1.367904p-3f, -0x1.b70940p-2f,
};
static const unsigned char seedscan_activations_1_2[] = {
    SEEDSCAN_LINEAR, SEEDSCAN_LINEAR,
};
static const struct seedscan_layer seedscan_layers_1[] = {
    {9, 4, seedscan_weights_1_0, seedscan_biases_1_0, seedscan_activations_1_0},
    {4, 4, seedscan_weights_1_1, seedscan_biases_1_1, seedscan_activations_1_1},
    {4, 2, seedscan_weights_1_2, seedscan_biases_1_2, seedscan_activations_1_2},
};
static const struct seedscan_network seedscan_networks[] = {
    {seedscan_features_2, seedscan_layers_0, 2}, {seedscan_features_2, seedscan_layers_1, 3},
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
