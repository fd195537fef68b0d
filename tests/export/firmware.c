/* Prints an integer model's answer and outputs for each of `rows`, in hexadecimal. On a Cortex-M it is the whole
 * program, and prints through the debugger. */
#include "model.c"
#include "rows.h"

#ifdef __ARM_ARCH_6M__
static void call_debugger(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(char letter) { call_debugger(3, &letter); }

int main(void);

void reset(void) {
    main();
    call_debugger(0x18, (const void *)0x20026);
}

__attribute__((section(".vectors"), used)) static const struct { uint32_t stack; void (*reset)(void); } vectors = {0x20004000, reset};
#else
#include <stdio.h>

static void print(char letter) { putchar(letter); }
#endif

static void print_word(int32_t word, char end) {
    for (int shift = 28; shift >= 0; shift -= 4) print("0123456789abcdef"[(uint32_t)word >> shift & 15]);
    print(end);
}

int main(void) {
    for (unsigned row = 0; row < sizeof rows / sizeof *rows; row++) {
        int32_t outputs[SEEDSCAN_OUTPUTS];
        seedscan_outputs(rows[row], outputs);
        for (int output = 0; output < SEEDSCAN_OUTPUTS; output++) print_word(outputs[output], ' ');
        print_word(seedscan_predict(rows[row]), '\n');
    }
    return 0;
}
