#include "targets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { KB = 1024, MB = 1024 * KB };

/* Where the products differ, a comment names the one whose facts these are. */
const kiln_architecture kiln_architectures[] = {
    {{75, 40, 64 * KB, 64 * KB, 1024, 4 * MB}, 12000, "T4, RTX 20 series, GTX 16 series"},    /* T4 */
    {{80, 108, 163 * KB, 164 * KB, 2048, 40 * MB}, 12000, "A100, A30"},                       /* A100 */
    {{86, 82, 99 * KB, 100 * KB, 1536, 6 * MB}, 12000, "A10, A40, RTX A6000, RTX 30 series"}, /* RTX 3090 */
    {{87, 16, 163 * KB, 164 * KB, 1536, 4 * MB}, 12000, "Jetson Orin"},                       /* AGX Orin */
    {{88, 12, 99 * KB, 100 * KB, 1536, 1 * MB}, 13000, "small embedded Ampere"},
    {{89, 128, 99 * KB, 100 * KB, 1536, 72 * MB}, 12000, "L4, L40S, RTX 6000 Ada, RTX 40 series"}, /* RTX 4090 */
    {{90, 132, 227 * KB, 228 * KB, 2048, 50 * MB}, 12000, "H100, H200, GH200"},                    /* H100 SXM */
    {{100, 148, 227 * KB, 228 * KB, 2048, 126 * MB}, 12080, "B200, GB200"},
    {{101, 20, 227 * KB, 228 * KB, 1536, 32 * MB}, 12080, "Jetson Thor under CUDA 12"},
    {{103, 148, 227 * KB, 228 * KB, 2048, 126 * MB}, 12090, "B300, GB300"},
    {{110, 20, 227 * KB, 228 * KB, 1536, 32 * MB}, 13000, "Jetson Thor"},
    {{120, 170, 99 * KB, 100 * KB, 1536, 96 * MB}, 12080, "RTX PRO 6000, RTX 50 series"}, /* RTX 5090 */
    {{121, 48, 99 * KB, 100 * KB, 1536, 24 * MB}, 12090, "GB10 (DGX Spark)"},
};
const size_t kiln_architecture_count = sizeof kiln_architectures / sizeof *kiln_architectures;

const kiln_architecture *kiln_nearest_architecture(uint32_t sm) {
    size_t row = kiln_architecture_count - 1;
    while (row > 0 && kiln_architectures[row].facts[PACK_FACT_SM] > sm)
        row--;
    return &kiln_architectures[row];
}

void kiln_nominal_facts(uint32_t sm, int64_t facts[PACK_FACT_COUNT]) {
    memcpy(facts, kiln_nearest_architecture(sm)->facts, PACK_FACT_COUNT * sizeof *facts);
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
