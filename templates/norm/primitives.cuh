// What the norms' templates need of <kiln/...>. Included outside any namespace.

#include <kiln/activation.cuh>
#include <kiln/block.cuh>
#include <kiln/cluster.cuh>
#include <kiln/dependent.cuh>
#include <kiln/vector.cuh>
