/* All that the tuner asks of the device. It is done in the worker. */
#ifndef KILN_TOOL_TUNE_TASKS_H
#define KILN_TOOL_TUNE_TASKS_H

#include "examine.h"

typedef struct {
    const Options *options;
    kiln_pack *pack;
    kiln_device device;
    char device_name[256];
} Setting;

/* Fills in the device and its name, or fails. */
void ask_for_device(Setting *setting);

enum { MOST_ENTRIES = 16, MOST_ROUNDS = 5 };

typedef enum {
    CHECK_BRIEFLY, /* a few cases, against the reference */
    CHECK_FULLY,
    TIME_ONCE,
    TIME_IN_ROUNDS, /* the entries take turns, so that they share any drift */
} Errand;

typedef struct {
    const pack_variant *variant;
    char fault[1024]; /* empty if it is sound */
    Bits bits;
    double microseconds[MOST_ROUNDS];
    Subject subject; /* the worker's own */
} Entry;

/* Some variants on one key. */
typedef struct {
    Errand errand;
    char key[PACK_MAX_KEY_BYTES + 1];
    unsigned patience; /* the seconds after which a variant counts as hung; 0 for the device's usual timeout */
    Entry entries[MOST_ENTRIES];
    size_t count;
    double seconds; /* that it took, once the variants were loaded */
} Heat;

/* An entry that takes the worker down gets that as its fault, and the others go on in a new one. Returns null, or a
 * failure that is no entry's, such as the reference's. */
const char *run_heat(const Setting *setting, Heat *heat);

double seconds_now(void);

#endif
