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
