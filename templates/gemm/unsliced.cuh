// For the passes whose rows must not depend on m: the depth is never cut.

constexpr bool may_slice = false;
constexpr int64_t slice_depth_of(int64_t /* rows */, int64_t /* columns */, int64_t depth) { return depth; }

struct Unsliced {
    static constexpr Wide *partial = nullptr;
};
