/* Prints an exported model's input names, each ended by a zero byte. Then reads one cell to a line, and prints the rows
 * that `seedscan predict` would. */

#include <stdio.h>
#include <stdlib.h>

#include "model.c"

static float parse(int input, const char *cell) {
    char *end;
    float code = seedscan_category(input, cell), number = strtof(cell, &end);
    return !isnan(code) || end == cell ? code : number;
}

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

int main(void) {
    char cell[256];
    float inputs[SEEDSCAN_INPUTS];
    for (int input = 0; seedscan_input_name(input) != NULL; input++) printf("%s%c", seedscan_input_name(input), 0);
    for (int input = 0; fgets(cell, sizeof cell, stdin) != NULL; input = (input + 1) % SEEDSCAN_INPUTS) {
        cell[strcspn(cell, "\n")] = '\0';
        inputs[input] = parse(input, cell);
        if (input == SEEDSCAN_INPUTS - 1) print_row(inputs);
    }
    return 0;
}
