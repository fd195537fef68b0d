/* The predicted class of one sample, from 0; -1 if it has no scores. `inputs` holds SEEDSCAN_INPUTS values. */
SEEDSCAN_API int seedscan_predict(const float *inputs);

/* The scores of all SEEDSCAN_OUTPUTS classes, which add up to 1; NaN if the sample has none. */
SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores);

/* Puts the sample's set in `classes`, which has room for all, the likeliest first. Returns its size: 0 if the sample
 * has no scores, or the model has no coverage. */
SEEDSCAN_API int seedscan_set(const float *inputs, int *classes);

#if SEEDSCAN_READS_TEXT
/* The name of a class, or NULL if there is no such class. */
SEEDSCAN_API const char *seedscan_class_name(int number);

/* seedscan_predict for a row of text, as seedscan_row takes it; -1 if that fails. */
SEEDSCAN_API int seedscan_predict_row(const char *const *cells);
#endif
