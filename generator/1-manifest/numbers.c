#include "numbers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

static const char too_large[] = "is too large: the limit is 2^63 - 1";
static const char not_a_number[] = "is not a whole number";

/* The value is digits * 10^exponent. */
typedef struct {
    Text digits;
    long exponent;
    bool may_be_rounded; /* it is in the scientific form that spreadsheets print */
} Decimal;

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

static const char *take_digits(const char *text, Decimal *decimal) {
    append_bytes(&decimal->digits, text, count_digits(text));
    return text + count_digits(text);
}

/* The length of the mark at `text`, if it and the three digits after it look like a group of thousands. */
static size_t group_mark(const char *text) {
    /* The last three are the no-break space, its narrow form, and the curly apostrophe. */
    static const char *const marks[] = {",", ".", " ", "_", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        if (strncmp(text, marks[i], length) == 0 && count_digits(text + length) == 3)
            return length;
    }
    return 0;
}

static bool is_point(char character) { return character == '.' || character == ','; }

/* integer: digits | 1-3 digits (mark 3 digits)+ */
static const char *take_integer(const char *text, Decimal *decimal) {
    const char *mark = take_digits(text, decimal);
    size_t length = decimal->digits.length <= 3 && text[0] != '0' ? group_mark(mark) : 0;
    if (length == 0 || (is_point(*mark) && (mark[4] == 'e' || mark[4] == 'E')))
        return mark;
    for (text = mark; strncmp(text, mark, length) == 0 && count_digits(text + length) == 3;)
        text = take_digits(text + length, decimal);
    return text;
}

/* number: integer [point digits] [('e' | 'E') [sign] digits] */
static bool take_number(const char *text, Decimal *decimal) {
    text = take_integer(text, decimal);
    if (is_point(*text)) {
        decimal->exponent = -(long)count_digits(text + 1);
        text = take_digits(text + 1, decimal);
    }
    if (*text != 'e' && *text != 'E')
        return !*text;
    const char *power = text + 1 + (text[1] == '+' || text[1] == '-');
    size_t length = count_digits(power);
    if (length == 0 || length > 3 || power[length])
        return false;
    decimal->may_be_rounded = decimal->exponent < 0 || text[1] == '+';
    decimal->exponent += strtol(text + 1, NULL, 10);
    return true;
}

static const char *evaluate(Decimal decimal, int64_t *number) {
    long written = (long)decimal.digits.length, before_point = written + decimal.exponent;
    *number = 0;
    for (long i = 0; i < written || i < before_point; i++) {
        int digit = i < written ? decimal.digits.data[i] - '0' : 0;
        if (i >= before_point && digit != 0)
            return not_a_number;
        if (i < before_point && (INT64_MAX - digit) / 10 < *number)
            return too_large;
        if (i < before_point)
            *number = *number * 10 + digit;
    }
    return decimal.may_be_rounded && decimal.exponent > 0 ? "may have been rounded; write all of its digits" : NULL;
}

const char *read_whole_number(const char *text, int64_t *number) {
    if (text[0] == '-' && count_digits(text + 1))
        return "is negative";
    text += text[0] == '+';
    size_t leading = count_digits(text);
    if (leading == 0)
        return not_a_number;
    if (leading > 1 && text[0] == '0')
        return "starts with a zero, like an octal number or the end of one that a comma split; write plain digits";
    if (text[0] != '0' && leading <= 3 && is_point(text[leading]) && group_mark(text + leading) && !text[leading + 4])
        return format("is ambiguous: '%c' may be a decimal point or a thousands separator; write plain digits",
                      text[leading]);
    Decimal decimal = {0};
    return take_number(text, &decimal) ? evaluate(decimal, number) : not_a_number;
}
