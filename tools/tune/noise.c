#include "noise.h"

#include <math.h>

#include "timing.h"

Timing summarise_times(double *times, size_t count) {
    sort_times(times, count);
    return (Timing){times[count / 2], times[count - 1 - count / 4] - times[count / 4]};
}

/* Rounds share their buffers, so they cannot show how the time moves with the addresses: hence the floor. */
bool is_surely_faster(Timing challenger, Timing holder) {
    double noise = fmax(0.02 * holder.median, 2 * (challenger.spread + holder.spread));
    return holder.median - challenger.median > noise;
}
