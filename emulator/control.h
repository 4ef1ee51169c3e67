/* What a program can ask of the emulator beyond the CUDA driver's calls. Each function is a symbol of STEM.host.so. */
#ifndef KILN_EMULATOR_CONTROL_H
#define KILN_EMULATOR_CONTROL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The library's name is the pack's, with this in place of ".kiln". */
#define KILN_EMULATOR_EXTENSION ".host.so"

/* Read once, when the driver starts. */
#define KILN_EMULATOR_SEED "KILN_EMULATOR_SEED"                       /* of the order; 1 by default */
#define KILN_EMULATOR_MULTIPROCESSORS "KILN_EMULATOR_MULTIPROCESSORS" /* 1 to 108, which is the default */
enum { KILN_EMULATOR_MOST_MULTIPROCESSORS = 108 };

/* Later launches run their blocks and threads in the order that the seed gives, or in the opposite one. */
void kiln_emulator_set_order(uint64_t seed, bool reversed);

/* A named piece of device memory. Regions may overlap, but a read-only one must not overlap one that is written:
 * its reads are not checked for races. */
typedef struct {
    const char *name;
    uint64_t address, bytes;
    bool read_only;
} kiln_emulator_region;

/* Later launches may touch only these regions, and their reports use the names. The array must last until the next
 * call. Null allows all allocated memory again. */
void kiln_emulator_confine(const kiln_emulator_region *regions, size_t count);

#endif
