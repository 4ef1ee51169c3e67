/* A template's opening: the static_asserts before its first knob, with only the declarations that they need. It finds
 * most refusals in a fraction of the time that the whole text takes. */
#ifndef KILNC_OPENING_H
#define KILNC_OPENING_H

#include "parse.h"

/* `of_variant` is what any one variant's namespace declares, in a parse that had the template's bound text at `offset`.
 * The result has no data if there is no such assertion, or if it cannot be told what they need. */
Text opening_of(const Template *template, Cursors of_variant, size_t offset);

#endif
