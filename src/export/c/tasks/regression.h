/* The value for one sample, in the label's units, or NaN if it has none. `inputs` holds SEEDSCAN_INPUTS values. */
SEEDSCAN_API double seedscan_predict(const float *inputs);

/* The same, with the ends of its interval, which are NaN if the model has no coverage. */
SEEDSCAN_API double seedscan_interval(const float *inputs, double *low, double *high);

/* The same, with its SEEDSCAN_QUANTILES quantiles, from the lowest up. */
SEEDSCAN_API double seedscan_quantiles(const float *inputs, double *quantiles);

#if SEEDSCAN_READS_TEXT
/* seedscan_predict for a row of text, as seedscan_row takes it; NaN if that fails. */
SEEDSCAN_API double seedscan_predict_row(const char *const *cells);
#endif
