/* A variant's knobs: their values, and the lists that they could be chosen from. */
#ifndef KILNC_KNOBS_H
#define KILNC_KNOBS_H

#include "syntax.h"
#include "templates.h"

/* Leaves out a knob that the preprocessor drops, or that has no value in a refused variant. */
void read_knobs(Variant *variant, Cursors declarations);

#endif
