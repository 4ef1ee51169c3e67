/* Matching a launch's arguments to its op's. */
#ifndef KILN_ARGUMENTS_H
#define KILN_ARGUMENTS_H

#include "key.h"

/* Fills in the call, with the defaults of absent scalars, and checks all that the op asks of it. */
kiln_status kiln_bind_arguments(const kiln_key *key, const kiln_arg *args, size_t count, kiln_call *call);

#endif
