/* To base 2, in 4096ths. */
static inline int32_t seedscan_log(int32_t value) {
    int32_t whole = 0;
    for (int zeros = 16; zeros > 0; zeros >>= 1) {
        if (value >> (25 - zeros) == 0) value <<= zeros, whole -= (int32_t)zeros * 4096;
    }
    value = (value >> 12) - 4096;
    return whole + value + (value * (4096 - value) * 355 >> 22);
}

static inline int32_t seedscan_signed_log(int32_t gap, int32_t spread) {
    const int32_t size = seedscan_log(spread + (gap < 0 ? -gap : gap)) - seedscan_log(spread);
    return gap < 0 ? -size : size;
}

/* From 0 to 2 to the power of `bits`, by long division, since a small processor has no instruction for it. */
static inline uint8_t seedscan_ramp(int32_t value, int32_t from, int32_t to, int bits) {
    uint8_t quotient = 0;
    if (value <= from) return 0;
    if (value >= to) return (uint8_t)(1 << bits);
    for (value -= from; bits > 0; bits--) {
        value <<= 1, quotient = (uint8_t)(quotient << 1);
        if (value >= to - from) value -= to - from, quotient++;
    }
    return quotient;
}

/* Both tables are read in order. An input has a byte for its kind and one for its count of knots or codes, and a unit has
 * one for its shift before its weights. */
SEEDSCAN_API void seedscan_outputs(const int32_t *inputs, int32_t *outputs) {
    uint8_t buffers[2][SEEDSCAN_WIDEST], *next = buffers[0];
    const int8_t *byte = seedscan_bytes;
    const int32_t *word = seedscan_words;
    for (int input = 0; input < SEEDSCAN_INPUTS; input++) {
        const int kind = SEEDSCAN_BYTE(byte++), count = SEEDSCAN_BYTE(byte++);
        int32_t value = inputs[input];
        if (kind == SEEDSCAN_CATEGORY) {
            for (int code = 0; code < count; code++) *next++ = value == SEEDSCAN_WORD(word + code) ? 64 : 0;
        } else {
            const int32_t low = SEEDSCAN_WORD(word++), high = SEEDSCAN_WORD(word++);
            const int32_t median = SEEDSCAN_WORD(word++), spread = SEEDSCAN_WORD(word++);
            value = value == SEEDSCAN_MISSING ? median : value < low ? low : value > high ? high : value;
            *next++ = seedscan_ramp(seedscan_signed_log(value - median, spread), seedscan_signed_log(low - median, spread),
                                    seedscan_signed_log(high - median, spread) + 1, 8);
            for (int knot = 1; knot < count; knot++) {
                const int32_t from = SEEDSCAN_WORD(word + knot - 1), to = SEEDSCAN_WORD(word + knot);
                *next++ = (uint8_t)((seedscan_ramp(value, from, to, 7) + 1) >> 1);
            }
        }
        word += count;
        if (kind != SEEDSCAN_COMPLETE_NUMBER) *next++ = inputs[input] == SEEDSCAN_MISSING ? 64 : 0;
    }
    for (int layer = 0; layer < SEEDSCAN_LAYERS; layer++) {
        const uint8_t *const first = buffers[layer & 1], *const end = next;
        const int units = (int)SEEDSCAN_WORD(word++);
        next = buffers[~layer & 1];
        for (int unit = 0; unit < units; unit++) {
            const int shift = SEEDSCAN_BYTE(byte++);
            int32_t sum = SEEDSCAN_WORD(word++);
            for (const uint8_t *value = first; value < end; value++) sum += SEEDSCAN_BYTE(byte++) * *value;
            if (layer == SEEDSCAN_LAYERS - 1) outputs[unit] = sum;
            else *next++ = (uint8_t)(sum < 0 ? 0 : sum >> shift > 255 ? 255 : sum >> shift);
        }
    }
}

SEEDSCAN_API int32_t seedscan_predict(const int32_t *inputs) {
    int32_t outputs[SEEDSCAN_OUTPUTS];
    seedscan_outputs(inputs, outputs);
#if defined(SEEDSCAN_CUTOFF)
    return outputs[0] >= SEEDSCAN_CUTOFF;
#elif defined(SEEDSCAN_CLASSES)
    int best = 0;
    for (int other = 1; other < SEEDSCAN_CLASSES; other++) best = outputs[other] > outputs[best] ? other : best;
    return best;
#else
    return outputs[0];
#endif
}
