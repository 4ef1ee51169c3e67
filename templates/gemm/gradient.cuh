constexpr Activation act = none;
inline auto extras_are_aligned() { return true; }
