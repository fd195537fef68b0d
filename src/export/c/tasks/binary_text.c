SEEDSCAN_API float seedscan_score_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_score(inputs) : NAN;
}

SEEDSCAN_API int seedscan_predict_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_predict(inputs) : -1;
}
