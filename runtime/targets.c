#include "targets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { KB = 1024, MB = 1024 * KB };

/* By rising SM, in the order of enum pack_fact. */
static const int64_t architectures[][PACK_FACT_COUNT] = {
    {75, 40, 64 * KB, 64 * KB, 1024, 4 * MB},       /* T4 */
    {80, 108, 163 * KB, 164 * KB, 2048, 40 * MB},   /* A100 */
    {86, 82, 99 * KB, 100 * KB, 1536, 6 * MB},      /* RTX 3090 */
    {87, 16, 163 * KB, 164 * KB, 1536, 4 * MB},     /* Jetson AGX Orin */
    {88, 12, 99 * KB, 100 * KB, 1536, 1 * MB},      /* small embedded Ampere */
    {89, 128, 99 * KB, 100 * KB, 1536, 72 * MB},    /* RTX 4090 */
    {90, 132, 227 * KB, 228 * KB, 2048, 50 * MB},   /* H100 */
    {100, 148, 227 * KB, 228 * KB, 2048, 126 * MB}, /* B200 */
    {101, 20, 227 * KB, 228 * KB, 1536, 32 * MB},   /* Jetson Thor, as CUDA 12 numbers it */
    {103, 148, 227 * KB, 228 * KB, 2048, 126 * MB}, /* B300 */
    {110, 20, 227 * KB, 228 * KB, 1536, 32 * MB},   /* Jetson Thor */
    {120, 170, 99 * KB, 100 * KB, 1536, 96 * MB},   /* RTX 5090 */
    {121, 48, 99 * KB, 100 * KB, 1536, 24 * MB},    /* GB10 */
};

void kiln_nominal_facts(uint32_t sm, int64_t facts[PACK_FACT_COUNT]) {
    size_t row = sizeof architectures / sizeof *architectures - 1;
    while (row > 0 && architectures[row][PACK_FACT_SM] > sm)
        row--;
    memcpy(facts, architectures[row], sizeof architectures[row]);
    facts[PACK_FACT_SM] = sm;
}

static const char *skip_prefix(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* target = "host" | ["sm" ["_"] | "compute_"] major ["."] minor ["a" | "f"], where the minor is one digit */
bool kiln_parse_target(const char *text, pack_target *target) {
    if (strcasecmp(text, "host") == 0) {
        *target = (pack_target){PACK_HOST_SM, PACK_HOST};
        return true;
    }
    const char *number = skip_prefix(text, "compute_");
    if (number == text)
        number = skip_prefix(text, "sm_");
    if (number == text)
        number = skip_prefix(text, "sm");
    uint32_t sm = 0;
    int digits = 0;
    for (text = number; isdigit((unsigned char)*text) && digits < 3; text++, digits++)
        sm = 10 * sm + (uint32_t)(*text - '0');
    if (digits > 0 && text[0] == '.' && isdigit((unsigned char)text[1])) {
        sm = 10 * sm + (uint32_t)(text[1] - '0');
        text += 2;
    }
    uint32_t suffix = (uint32_t)tolower((unsigned char)*text);
    if (sm < 10 || sm > 999 || (suffix && ((suffix != 'a' && suffix != 'f') || text[1])))
        return false;
    *target = (pack_target){sm, suffix};
    return true;
}
