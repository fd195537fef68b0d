/* The score of one sample, or NaN if it has none. `inputs` holds SEEDSCAN_INPUTS values. */
SEEDSCAN_API float seedscan_score(const float *inputs);

/* 1 for a positive sample and 0 for a negative one; -1 if it has no score, or the model has no cutoff. */
SEEDSCAN_API int seedscan_predict(const float *inputs);

/* All SEEDSCAN_OUTPUTS scores of one sample. The first is that of seedscan_score. */
SEEDSCAN_API void seedscan_scores(const float *inputs, float *scores);

#if SEEDSCAN_READS_TEXT
/* seedscan_score and seedscan_predict for a row of text, as seedscan_row takes it; NaN and -1 if that fails. */
SEEDSCAN_API float seedscan_score_row(const char *const *cells);
SEEDSCAN_API int seedscan_predict_row(const char *const *cells);
#endif
