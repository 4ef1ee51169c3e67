#include "element.h"

#include <math.h>
#include <string.h>

/* A type's first spelling is its name. Arrays instead of pointers keep the table free of relocations. */
static const struct {
    bool is_signed;
    char spellings[4][9];
} known_types[] = {
    [KILN_F16] = {true, {"f16", "float16", "fp16", "half"}},
    [KILN_BF16] = {true, {"bf16", "bfloat16"}},
    [KILN_F32] = {true, {"f32", "float32", "fp32", "float"}},
    [KILN_F64] = {true, {"f64", "float64", "fp64", "double"}},
    [KILN_I8] = {true, {"i8", "int8"}},
    [KILN_U8] = {false, {"u8", "uint8"}},
    [KILN_I16] = {true, {"i16", "int16"}},
    [KILN_U16] = {false, {"u16", "uint16"}},
    [KILN_I32] = {true, {"i32", "int32"}},
    [KILN_U32] = {false, {"u32", "uint32"}},
    [KILN_I64] = {true, {"i64", "int64"}},
    [KILN_U64] = {false, {"u64", "uint64"}},
};

const char *kiln_type_name(kiln_type type) { return kiln_element_bytes(type) ? known_types[type].spellings[0] : NULL; }

size_t kiln_type_bytes(kiln_type type) { return kiln_element_bytes(type); }

bool kiln_spells(const char *word, size_t length, const char *name) {
    for (size_t i = 0; i < length; i++)
        if (!name[i] || kiln_lower(word[i]) != kiln_lower(name[i]))
            return false;
    return !name[length];
}

kiln_type kiln_parse_type(const char *word, size_t length) {
    for (kiln_type type = KILN_F16; length && type <= KILN_U64; type++)
        for (size_t i = 0; i < sizeof known_types->spellings / sizeof *known_types->spellings; i++)
            if (kiln_spells(word, length, known_types[type].spellings[i]))
                return type;
    return 0;
}

/* Gives the two's complement of an integer from -2^63 to 2^64 - 1; its sign tells the two ends apart. */
static bool integer_bits(const kiln_arg *scalar, uint64_t *bits) {
    if (scalar->tag != KILN_ARG_REAL) {
        *bits = scalar->value.natural;
        return true;
    }
    double real = scalar->value.real;
    if (!(real >= -0x1p63 && real < 0x1p64))
        return false;
    *bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
    return real == (real < 0 ? (double)(int64_t)*bits : (double)*bits);
}

bool kiln_convert_scalar(const kiln_arg *scalar, kiln_type type, uint64_t *bytes, double *value) {
    *value = scalar->tag == KILN_ARG_REAL      ? scalar->value.real
             : scalar->tag == KILN_ARG_INTEGER ? (double)scalar->value.integer
                                               : (double)scalar->value.natural;
    *bytes = 0;
    if (type == KILN_F64) {
        memcpy(bytes, value, sizeof *value);
        return true;
    }
    if (type == KILN_F32) {
        float narrow = (float)*value;
        if (isinf(narrow) && !isinf(*value))
            return false;
        memcpy(bytes, &narrow, sizeof narrow);
        *value = narrow;
        return true;
    }
    if (type < KILN_I8 || !integer_bits(scalar, bytes))
        return false;
    uint64_t greatest = UINT64_MAX >> (64 - 8 * kiln_element_bytes(type) + known_types[type].is_signed);
    return *value < 0 ? known_types[type].is_signed && ~*bytes <= greatest : *bytes <= greatest;
}
