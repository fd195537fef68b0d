/* Prints the least nanoseconds a row of an export and of tl2cgen's trees, which take turns over the test rows. */

#include <stdio.h>
#include <time.h>

#include "header.h"

int seedscan_row(const char *const *cells, float *inputs);
/* Its result differs by task, and is not read. */
void seedscan_predict(const float *inputs);

static float inputs[ROWS][INPUTS];
static union Entry entries[ROWS][COLUMNS];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * time.tv_sec + time.tv_nsec;
}

int main(void) {
    FILE *texts = fopen("cells", "r"), *numbers = fopen("numbers", "rb");
    double ours = INFINITY, theirs = INFINITY, number, results[1000];
    int32_t classes;
    get_num_class(&classes);
    for (int row = 0; row < ROWS; row++) {
        char lines[INPUTS][256];
        const char *cells[INPUTS];
        for (int input = 0; input < INPUTS; input++) cells[input] = fgets(lines[input], sizeof *lines, texts);
        if (seedscan_row(cells, inputs[row]) != 0) return 1;
        for (int column = 0; column < COLUMNS && fread(&number, sizeof number, 1, numbers) == 1; column++) {
            if (isnan(number)) entries[row][column].missing = -1;
            else entries[row][column].fvalue = number;
        }
    }
    for (int turn = 0; turn < 20; turn++) {
        double start = now();
        for (int row = 0; row < ROWS; row++) seedscan_predict(inputs[row]);
        ours = fmin(ours, now() - start);
        start = now();
        for (int row = 0; row < ROWS; row++) {
            memset(results, 0, classes * sizeof *results);
            predict(entries[row], 0, results);
        }
        theirs = fmin(theirs, now() - start);
    }
    printf("%f %f\n", ours / ROWS, theirs / ROWS);
    return 0;
}
