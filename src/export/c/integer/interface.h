#include <stdint.h>

/* On AVR the tables stay in flash. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define SEEDSCAN_FLASH PROGMEM
#define SEEDSCAN_BYTE(at) ((int8_t)pgm_read_byte(at))
#define SEEDSCAN_WORD(at) ((int32_t)pgm_read_dword(at))
#else
#define SEEDSCAN_FLASH
#define SEEDSCAN_BYTE(at) (*(at))
#define SEEDSCAN_WORD(at) (*(at))
#endif

#define SEEDSCAN_MISSING (-2147483647L - 1)

/* Writes the SEEDSCAN_OUTPUTS outputs for SEEDSCAN_INPUTS inputs. */
SEEDSCAN_API void seedscan_outputs(const int32_t *inputs, int32_t *outputs);

/* The class, from 0; or for a regression the first output. */
SEEDSCAN_API int32_t seedscan_predict(const int32_t *inputs);
