// The gradients have no activation, and no residual to be aligned.

constexpr Activation act = none;
inline auto extras_are_aligned() { return true; }
