SEEDSCAN_API double seedscan_predict(const float *inputs) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_UP_TO_PREDICTED);
    return results.predicted[0];
}

SEEDSCAN_API double seedscan_interval(const float *inputs, double *low, double *high) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_ALL);
#ifdef SEEDSCAN_UP_TO_HIGH
    *low = results.low[0], *high = results.high[0];
#else
    *low = *high = NAN;
#endif
    return results.predicted[0];
}

SEEDSCAN_API double seedscan_quantiles(const float *inputs, double *quantiles) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_ALL);
    const double all[] = {SEEDSCAN_QUANTILE_VALUES};
    SEEDSCAN_EACH(place, SEEDSCAN_QUANTILES) quantiles[place] = all[place];
    return results.predicted[0];
}
