/* Running libclang on flattened text, and sorting what it objects to. */
#ifndef KILNC_PARSE_H
#define KILNC_PARSE_H

#include "source.h"
#include "syntax.h"

typedef enum {
    ERROR_MISWRITTEN,     /* bad syntax or an unknown name: wrong whatever the fields are */
    ERROR_ASSERTION,      /* a static_assert that failed */
    ERROR_IN_DEVICE_CODE, /* left to nvcc, which has the real headers */
    ERROR_OTHER,
} ErrorKind;

typedef struct {
    ErrorKind kind;
    const char *message;
    Place place;
    Span span;
    bool is_in_text; /* rather than in a header in angle brackets */
} ParseError;
typedef LIST(ParseError) ParseErrors;

typedef struct {
    const Source *source;
    CXTranslationUnit unit;
    Cursors declarations; /* at the top level of the text */
    ParseErrors errors;
} Parse;

/* `text` is made of the source's. Function bodies are skipped, but for those that are constexpr or return auto. */
Parse parse_text(const TemplateSearch *search, const Source *source, Headers headers, Text text, pack_target target);
void close_parse(Parse *parse);

/* For what does not depend on the target. */
#define ANY_TARGET ((pack_target){80, 0})

Place place_of(const Parse *parse, CXCursor cursor);

/* The first error in device code that lies within the cursor, or anywhere for the null cursor; or null. */
const ParseError *error_within(const Parse *parse, CXCursor cursor);

/* The first that is neither an assertion nor in device code, or null. */
const ParseError *first_mistake(ParseErrors errors);

#endif
