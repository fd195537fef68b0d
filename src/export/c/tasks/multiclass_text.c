SEEDSCAN_API const char *seedscan_class_name(int number) {
    return number < 0 || number >= SEEDSCAN_OUTPUTS ? NULL : seedscan_classes[number];
}

SEEDSCAN_API int seedscan_predict_row(const char *const *cells) {
    float inputs[SEEDSCAN_INPUTS];
    return seedscan_row(cells, inputs) == 0 ? seedscan_predict(inputs) : -1;
}
