/* Reads the cell of one column of text, or a sparse row such as "3:0.5 7:-1". It sets that column's place in `inputs`,
 * and some of the places after SEEDSCAN_COLUMNS. Returns 0, or -1 if the column or the cell is neither. */
SEEDSCAN_API int seedscan_terms(int input, const char *cell, float *inputs);

/* The same for a sparse row as `count` indices, each given once, and their values. */
SEEDSCAN_API int seedscan_sparse(int input, const uint32_t *indices, const float *values, size_t count, float *inputs);

#define SEEDSCAN_LENGTH (-1)

/* One of `inputs`: a weighted sum of terms, one term's value, or a text's length. */
struct seedscan_slot {
    /* Half-precision floats, or NULL. */
    const uint16_t *weights;
    int32_t place;
    /* The power of two that the weights are multiplied by; without weights, a term or SEEDSCAN_LENGTH. */
    int32_t number;
};

struct seedscan_bag {
    /* The code points that count, rising, and the symbol of each. */
    const seedscan_point *points;
    const seedscan_point_symbol *point_symbols;
    /* The sorted terms of a text, end to end, and where each starts; or else the sorted indices of sparse columns. */
    const seedscan_symbol *symbols;
    const seedscan_end *starts;
    const seedscan_index *indices;
    const struct seedscan_slot *slots;
    /* Symbols from `first_alone` on are words by themselves. It is 0 for sparse columns. */
    int32_t input, slot_count, term_count, point_count, first_alone;
};
