// Batch norm's key field `mode`. Included inside an op's namespace, after norm/key.cuh.

namespace modes { // which keeps the mode `spatial` apart from the dimension
enum Mode { spatial = 1, per_activation };
}

constexpr modes::Mode mode = one_of({modes::spatial, modes::per_activation}, modes::spatial);
constexpr Scope scope = mode == modes::spatial ? over_n_and_spatial : over_n;

// With per_activation, each element of a sample is a channel of its own.
inline auto channel_extents() { return mode == modes::spatial ? Extents{c} : Extents{middle(), inner()}; }
