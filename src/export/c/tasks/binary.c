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

SEEDSCAN_API float seedscan_score_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_score(inputs) : NAN;
}

SEEDSCAN_API int seedscan_predict_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_predict(inputs) : -1;
}
