/* Advice for a manifest that lists many sizes where one range would do. */
#ifndef KILNC_RANGE_ADVICE_H
#define KILNC_RANGE_ADVICE_H

#include "model.h"

/* If more than 32 requests differ in one dimension only, notes the range to write for the largest such group. */
void advise_range(Requests requests);

#endif
