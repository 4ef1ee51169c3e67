#include "dials.h"

namespace linked::tiled {

constexpr int tiles[] = {int(n.typical), int(2 * n.typical)};
constexpr int tile = knob(tiles, n.typical);
constexpr int part = knob({tile / 2, tile, tile / 2}, tile);

__global__ void work(float *y) { *y = part; }

auto recipe() { launch(work, 1, 1); }

}
