/* On AVR the tables stay in flash. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#if SEEDSCAN_TABLE_BYTES > 60000L
#error "AVR's pointers reach only 64 kB of flash: make the model smaller with `seedscan shrink`."
#endif
#define SEEDSCAN_FLASH PROGMEM
#define SEEDSCAN_AT(type, table, place) __extension__({ type item; memcpy_P(&item, &table[place], sizeof item); item; })
#else
#define SEEDSCAN_FLASH
#define SEEDSCAN_AT(type, table, place) table[place]
#endif

#define SEEDSCAN_EACH(place, count) for (long place = 0; place < (count); place++)

/* `weights` is (inputs, units). Compilers vectorise the first loop over the units even at -O2, as it has no remainder.
 * Many inputs are mostly zeros, which are then worth passing over. */
#define SEEDSCAN_DENSE(weights, biases, from, inputs, to, units) { \
    float sums[units]; \
    SEEDSCAN_EACH(unit, units) sums[unit] = SEEDSCAN_AT(float, biases, unit); \
    SEEDSCAN_EACH(input, inputs) { \
        const float x = from[input]; \
        if (inputs > 256 && x == 0.0f) continue; \
        SEEDSCAN_EACH(unit, units / 4 * 4) sums[unit] += SEEDSCAN_AT(float, weights, input * units + unit) * x; \
        for (long unit = units / 4 * 4; unit < units; unit++) \
            sums[unit] += SEEDSCAN_AT(float, weights, input * units + unit) * x; \
    } \
    memcpy(to, sums, sizeof sums); \
}

/* An insertion sort, from the largest down. */
#define SEEDSCAN_ARG_SORT(values, places, count) \
    SEEDSCAN_EACH(next, count) { \
        long slot = next; \
        for (; slot > 0 && values[places[slot - 1]] < values[next]; slot--) places[slot] = places[slot - 1]; \
        places[slot] = next; \
    }
