#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "NaN stands for a missing value: compile this file without -ffast-math and -ffinite-math-only."
#endif

/* The functions that take or give text need some 20 kB and 64-bit doubles. So they are left out on AVR, and from a
 * source file where there is no operating system. Define this as 1 or 0 to choose. */
#ifndef SEEDSCAN_READS_TEXT
#if defined(__unix__) || defined(__unix) || defined(__APPLE__) || defined(_WIN32) || defined(__wasm__)
#define SEEDSCAN_READS_TEXT 1
#else
#define SEEDSCAN_READS_TEXT (SEEDSCAN_NEEDS_TEXT && DBL_MANT_DIG >= 53)
#endif
#endif
