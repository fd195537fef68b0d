/* Turns outputs into scores, and returns the class of the largest. */
static int seedscan_softmax(float *scores) {
    int best = 0, is_finite = 1;
    float largest, sum = 0.0f;
    for (int number = 0; number < SEEDSCAN_OUTPUTS; number++) {
        if (!isfinite(scores[number])) is_finite = 0;
        if (scores[number] > scores[best]) best = number;
    }
    largest = is_finite ? scores[best] : NAN;
    for (int number = 0; number < SEEDSCAN_OUTPUTS; number++) sum += scores[number] = expf(scores[number] - largest);
    for (int number = 0; number < SEEDSCAN_OUTPUTS; number++) scores[number] /= sum;
    return is_finite ? best : -1;
}

SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores) {
    seedscan_outputs(inputs, scores);
    seedscan_softmax(scores);
}

SEEDSCAN_API int seedscan_predict(const float *inputs) {
    float scores[SEEDSCAN_OUTPUTS];
    seedscan_outputs(inputs, scores);
    return seedscan_softmax(scores);
}

/* A class is in while half its score and the scores of all less likely ones reach SEEDSCAN_LEAST_TAIL. */
SEEDSCAN_API int seedscan_set(const float *inputs, int *classes) {
    float scores[SEEDSCAN_OUTPUTS];
    double after = 0.0;
    int size = SEEDSCAN_OUTPUTS;
    seedscan_scores(inputs, scores);
    if (isnan(scores[0]) || isnan(SEEDSCAN_LEAST_TAIL)) return 0;
    for (int number = 0; number < SEEDSCAN_OUTPUTS; number++) {
        int place = number;
        for (; place > 0 && scores[classes[place - 1]] < scores[number]; place--) classes[place] = classes[place - 1];
        classes[place] = number;
    }
    while (size > 1 && after + scores[classes[size - 1]] / 2.0 < SEEDSCAN_LEAST_TAIL) after += scores[classes[--size]];
    return size;
}

SEEDSCAN_API const char *seedscan_class_name(int number) {
    return number < 0 || number >= SEEDSCAN_OUTPUTS ? NULL : seedscan_classes[number];
}

SEEDSCAN_API int seedscan_predict_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_predict(inputs) : -1;
}
