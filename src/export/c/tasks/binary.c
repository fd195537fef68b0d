SEEDSCAN_API float seedscan_score(const float *inputs) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_UP_TO_SCORE);
    return results.score[0];
}

SEEDSCAN_API int seedscan_predict(const float *inputs) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_UP_TO_PREDICTED);
    return (int)results.predicted[0];
}

SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores) {
    struct seedscan_results results;
    seedscan_run(inputs, &results, SEEDSCAN_ALL);
    const float all[] = {SEEDSCAN_SCORES};
    memcpy(scores, all, sizeof all);
}
