/* The stand-in driver of tests/runtime as a whole machine, which logs all that a launch is given. Besides that one's
 * variables it reads:
 *
 *     MACHINE_GPUS="90 86"    the SM of each device, of two at most; with none, cuInit fails
 *     MACHINE_SHIFTS="4 0"    how far past a 256-byte boundary each allocation starts, in the order of their making
 *     MACHINE_LOG=FILE        gets the launches, with an address as @ALLOCATION+OFFSET, and a hash of each fatbin
 *     MACHINE_KERNELS=FILE    for the log: a line for each kernel, with its symbol and the size of each parameter
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { INVALID_VALUE = 1, NO_DEVICE = 100, BOUNDARY = 256, MOST_ALLOCATIONS = 64 };

__typeof__(cuInit) plain_cuInit;
__typeof__(cuLibraryLoadData) plain_cuLibraryLoadData;
__typeof__(cuLaunchKernelEx) plain_cuLaunchKernelEx;
__typeof__(cuMemAlloc_v2) plain_cuMemAlloc_v2;
__typeof__(cuMemFree_v2) plain_cuMemFree_v2;
cuda_result cuDeviceGetCount(int *count);
cuda_result cuDeviceGetName(char *name, int room, int device);

static struct { cuda_address start, end; } allocations[MOST_ALLOCATIONS];
static int allocation_count, device_count;

/* 0 beyond the end of the list. */
static unsigned nth_number(const char *variable, int place) {
    char *text = getenv(variable);
    unsigned long number = 0;
    for (int i = 0; text && i <= place; i++)
        number = strtoul(text, &text, 10);
    return (unsigned)number;
}

static FILE *open_named(const char *variable, const char *mode) {
    const char *path = getenv(variable);
    return path ? fopen(path, mode) : NULL;
}

/* ---- Devices and memory ---- */

cuda_result cuInit(unsigned flags) {
    for (device_count = 0; device_count < STAND_IN_DEVICES && nth_number("MACHINE_GPUS", device_count); device_count++)
        stand_in.sm[device_count] = nth_number("MACHINE_GPUS", device_count);
    return device_count ? plain_cuInit(flags) : NO_DEVICE;
}

cuda_result cuDeviceGetCount(int *count) {
    *count = device_count;
    return 0;
}

cuda_result cuDeviceGetName(char *name, int room, int device) {
    snprintf(name, (size_t)room, "Model %u", stand_in.sm[device]);
    return 0;
}

cuda_result cuMemAlloc_v2(cuda_address *address, size_t bytes) {
    cuda_result result = allocation_count < MOST_ALLOCATIONS ? plain_cuMemAlloc_v2(address, bytes + BOUNDARY)
                                                             : DRIVER_ERROR_OUT_OF_MEMORY;
    if (result)
        return result;
    *address += nth_number("MACHINE_SHIFTS", allocation_count) % BOUNDARY;
    allocations[allocation_count].start = *address;
    allocations[allocation_count++].end = *address + bytes;
    return 0;
}

cuda_result cuMemFree_v2(cuda_address address) { return plain_cuMemFree_v2(address / BOUNDARY * BOUNDARY); }

/* ---- The log ---- */

/* A fatbin's header has its own size at byte 6, and that of the rest at byte 8. */
cuda_result cuLibraryLoadData(void **library, const void *code, int *jit_options, void **jit_values, unsigned jit_count,
                              int *options, void **values, unsigned count) {
    FILE *log = open_named("MACHINE_LOG", "a");
    if (log) {
        const uint8_t *bytes = code;
        uint64_t size, hash = 0;
        memcpy(&size, bytes + 8, sizeof size);
        for (uint64_t i = 0; i < bytes[6] + size; i++)
            hash = 31 * hash + bytes[i];
        fprintf(log, "fatbin %" PRIx64 "\n", hash);
        fclose(log);
    }
    return plain_cuLibraryLoadData(library, code, jit_options, jit_values, jit_count, options, values, count);
}

static void log_word(FILE *log, uint64_t word) {
    for (int i = 0; i < allocation_count; i++)
        if (word >= allocations[i].start && word <= allocations[i].end) {
            fprintf(log, " @%d+%llu", i, word - allocations[i].start);
            return;
        }
    fprintf(log, " %" PRIx64, word);
}

static void log_parameter(FILE *log, const char *bytes, size_t count) {
    fputs("\n  parameter", log);
    for (size_t i = 0; i < count; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, count - i < sizeof word ? count - i : sizeof word);
        log_word(log, word);
    }
}

static bool log_parameters(FILE *log, const char *symbol, void **parameters) {
    FILE *kernels = open_named("MACHINE_KERNELS", "r");
    char line[4096];
    size_t length = strlen(symbol);
    bool found = false, is_cut_short = length + 1 == sizeof stand_in.launches->symbol;
    while (kernels && !found && fgets(line, sizeof line, kernels))
        found = strncmp(line, symbol, length) == 0 && (is_cut_short || strchr(" \n", line[length]));
    if (kernels)
        fclose(kernels);
    char *sizes = found ? strchr(line, ' ') : NULL;
    for (size_t bytes; sizes && (bytes = strtoul(sizes, &sizes, 10));)
        log_parameter(log, *parameters++, bytes);
    return found;
}

cuda_result cuLaunchKernelEx(const cuda_launch_config *config, void *function, void **parameters, void **extra) {
    stand_in.launch_count = 0; /* so that this one's symbol is recorded first */
    cuda_result result = plain_cuLaunchKernelEx(config, function, parameters, extra);
    FILE *log = result ? NULL : open_named("MACHINE_LOG", "a");
    if (!log)
        return result;
    fprintf(log, "launch %s\n  shared %u", stand_in.launches[0].symbol, config->shared_bytes);
    for (int i = 0; i < 3; i++)
        fprintf(log, ", grid %u block %u", config->grid[i], config->block[i]);
    for (unsigned i = 0; i < config->attribute_count; i++) {
        const unsigned *words = config->attributes[i].value.words;
        fprintf(log, "\n  attribute %d: %u %u %u", config->attributes[i].id, words[0], words[1], words[2]);
    }
    bool is_known = log_parameters(log, stand_in.launches[0].symbol, parameters);
    fputc('\n', log);
    fclose(log);
    return is_known ? 0 : INVALID_VALUE;
}
