SEEDSCAN_API int seedscan_predict(const float *inputs) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_UP_TO_PREDICTED);
    return (int)results.predicted[0];
}

SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_UP_TO_SCORES);
    memcpy(scores, results.scores, sizeof results.scores);
}

SEEDSCAN_API int seedscan_set(const float *inputs, int *classes) {
    int size = 0;
#ifdef SEEDSCAN_UP_TO_SET
    struct seedscan_results results;
    long order[SEEDSCAN_OUTPUTS];
    seedscan_run(inputs, &results, SEEDSCAN_UP_TO_SET);
    SEEDSCAN_ARG_SORT(results.scores, order, SEEDSCAN_OUTPUTS)
    SEEDSCAN_EACH(place, SEEDSCAN_OUTPUTS) if (results.set[order[place]]) classes[size++] = (int)order[place];
#else
    (void)inputs, (void)classes;
#endif
    return size;
}
