static double seedscan_power(float output) {
    return exp(seedscan_clamp(output, -SEEDSCAN_LARGEST_LOG, SEEDSCAN_LARGEST_LOG));
}

/* The second output is the logarithm of the first one's usual error. */
SEEDSCAN_API double seedscan_interval(const float *inputs, double *low, double *high) {
    float outputs[SEEDSCAN_OUTPUTS];
    double value, reach;
    seedscan_outputs(inputs, outputs);
    value = SEEDSCAN_CENTRE + SEEDSCAN_UNIT * (SEEDSCAN_IS_COUNT ? seedscan_power(outputs[0]) : outputs[0]);
    value = value < SEEDSCAN_LOWEST ? SEEDSCAN_LOWEST : value > SEEDSCAN_HIGHEST ? SEEDSCAN_HIGHEST : value;
    if (!isfinite(outputs[0]) || !isfinite(outputs[1])) value = NAN;
    reach = SEEDSCAN_REACH * SEEDSCAN_UNIT * seedscan_power(outputs[1]);
    *low = SEEDSCAN_IS_NEVER_NEGATIVE && value < reach ? 0.0 : value - reach;
    *high = value + reach;
    return value;
}

SEEDSCAN_API double seedscan_predict(const float *inputs) {
    double low, high;
    return seedscan_interval(inputs, &low, &high);
}

SEEDSCAN_API double seedscan_predict_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_predict(inputs) : NAN;
}
