/* Prints an exported model's input names, each ended by a zero byte. Then reads one cell to a line, and prints the rows
 * that `seedscan predict` would. */

#include <stdio.h>
#include <stdlib.h>

#include "model.c"

#if defined(SEEDSCAN_UP_TO_SCORES)
static void print_row(const float *inputs) {
    float scores[SEEDSCAN_OUTPUTS];
    int set[SEEDSCAN_OUTPUTS], size = seedscan_set(inputs, set);
    printf("%s", seedscan_class_name(seedscan_predict(inputs)));
    seedscan_scores(inputs, scores);
    for (int output = 0; output < SEEDSCAN_OUTPUTS; output++) printf("\t%.9g", scores[output]);
    for (int place = 0; place < size; place++) printf("%c%s", place ? '|' : '\t', seedscan_class_name(set[place]));
    putchar('\n');
}
#elif !defined(SEEDSCAN_UP_TO_SCORE)
static void print_row(const float *inputs) {
    double low, high, quantiles[SEEDSCAN_QUANTILES + 1];
    printf("%.17g", seedscan_predict(inputs));
    seedscan_interval(inputs, &low, &high);
    if (!isnan(low)) printf("\t%.17g\t%.17g", low, high);
    seedscan_quantiles(inputs, quantiles);
    for (int place = 0; place < SEEDSCAN_QUANTILES; place++) printf("\t%.17g", quantiles[place]);
    putchar('\n');
}
#else
static void print_score(float score) {
    if (!isnan(score)) printf("%.9g", score);
}

static void print_row(const float *inputs) {
    float scores[SEEDSCAN_OUTPUTS];
    int predicted = seedscan_predict(inputs);
    print_score(seedscan_score(inputs));
    printf(",%s", predicted < 0 ? "" : predicted ? "1" : "0");
    seedscan_scores(inputs, scores);
    for (int output = 1; output < SEEDSCAN_OUTPUTS; output++) {
        putchar(',');
        print_score(scores[output]);
    }
    putchar('\n');
}
#endif

int main(void) {
    static char lines[SEEDSCAN_COLUMNS][1 << 16];
    const char *cells[SEEDSCAN_COLUMNS];
    float inputs[SEEDSCAN_INPUTS];
    for (int input = 0; seedscan_input_name(input) != NULL; input++) printf("%s%c", seedscan_input_name(input), 0);
    for (int input = 0; (cells[input] = fgets(lines[input], 1 << 16, stdin)) != NULL; input = (input + 1) % SEEDSCAN_COLUMNS) {
        if (input < SEEDSCAN_COLUMNS - 1) continue;
        if (seedscan_row(cells, inputs) != 0 || seedscan_predict_row(cells) != seedscan_predict(inputs)) return 1;
        print_row(inputs);
    }
    return 0;
}
