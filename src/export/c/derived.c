/* The days since `from`, less whole periods, held from `low` to `high`. */
static inline float seedscan_cycle(float minutes, int is_whole, double from, double period, double low, double high) {
    double days = (is_whole ? floor(minutes / 1440.0) : minutes / 1440.0) - from;
    if (period > 0.0) days -= period * floor(days / period);
    return (float)((days < low ? low : days > high ? high : days) - low);
}

static inline float seedscan_mean(const float *means, long keys, double key) {
    return key >= 0.0 && key < (double)keys ? means[(long)key] : 0.0f;
}
