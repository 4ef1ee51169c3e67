// The words in which ops and recipes are written. docs/templates.md shows them in use.
//
// All of this is ordinary C++, so that nvcc and an editor accept a template as it stands. But `rules` and `recipe`
// never run: kilnc reads their syntax trees, which is why many functions here have no body.
#pragma once

#include <kiln/types.cuh>

namespace kiln {

// ---- Key fields ----

template <class T>
struct Identity {
    using type = T;
};

// A field with named values: `constexpr Type dtype = one_of({f16, f32}, f32);`. Any unscoped enum serves. The default
// may depend on earlier fields.
template <class Enum, int count>
constexpr Enum one_of(const Enum (&)[count], typename Identity<Enum>::type default_value) {
    return default_value;
}

// The same with no default: every key must name it.
template <class Enum, int count>
constexpr Enum one_of(const Enum (&values)[count]) {
    return values[0];
}

constexpr int64_t unbounded = 0x7fffffffffffffff;

// A dimension that the variant fixes. It is a compile-time constant wherever it is used.
template <int64_t value>
struct Fixed {
    static constexpr bool fixed = true;
    static constexpr int64_t min = value, max = value, multiple_of = value ? value : 1, typical = value;
    constexpr Fixed() {}
    constexpr operator int64_t() const { return value; }
};

// A dimension that is given at lookup. Only its bounds are constants.
template <int64_t least, int64_t greatest, int64_t step, int64_t usual>
struct Range {
    static constexpr bool fixed = false;
    static constexpr int64_t min = least, max = greatest, multiple_of = step, typical = usual;
    constexpr Range() {}
    constexpr Range(int64_t /* default_value */) {}
    operator int64_t() const;
};

// How an op declares its dimensions: `Dim m, n, stride = 1;`. Each variant sees them as a Fixed or a Range.
using Dim = Range<0, unbounded, 1, 64>;

template <bool known, int64_t value>
struct KnownIf {
    using type = int64_t;
};
template <int64_t value>
struct KnownIf<true, value> {
    using type = Fixed<value>;
};

// The type of an integer kernel parameter that is the constant `value` if `known`, and is passed at launch if not.
template <bool known, int64_t value>
using Known = typename KnownIf<known, value>::type;

// The type of the kernel parameter that receives a dimension: `Size<m> m`.
template <const auto &dimension>
using Size = Known<dimension.fixed, dimension.typical>;

// ---- Arguments ----

enum Presence {
    required,
    optional,
    seldom, // optional, and absent from a typical call: `kiln bench` leaves it out
};

// Up to eight integer expressions, outermost first. The key may choose how many: `flat ? Extents{n} : Extents{h, w}`.
struct Extents {
    constexpr Extents(int64_t = 0, int64_t = 0, int64_t = 0, int64_t = 0, int64_t = 0, int64_t = 0, int64_t = 0,
                      int64_t = 0) {}
};

struct Argument {};
struct Tensor : Argument {
    constexpr Tensor(Type, Extents, Presence = required) {}
};
struct In : Tensor {
    using Tensor::Tensor;
};
struct Out : Tensor {
    using Tensor::Tensor;
};
struct InOut : Tensor {
    using Tensor::Tensor;
};
struct Scalar : Argument {
    constexpr Scalar(Type) {}
    constexpr Scalar(Type, double /* default_value */) {}
};

// ---- Integer functions, for rules, recipes and kernels alike ----

constexpr int64_t ceil_div(int64_t a, int64_t b) { return a / b + (a % b != 0 && (a < 0) == (b < 0)); }
constexpr int64_t round_up(int64_t a, int64_t b) { return ceil_div(a, b) * b; }
constexpr int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t greatest(int64_t a, int64_t b) { return a < b ? b : a; }
constexpr int64_t clamp(int64_t a, int64_t low, int64_t high) { return least(greatest(a, low), high); }
constexpr int64_t bit_floor(int64_t a) { return a < 2 ? 1 : 2 * bit_floor(a / 2); }
constexpr int64_t bit_ceil(int64_t a) { return a < 2 ? 1 : 2 * bit_floor(a - 1); }

// ---- In `rules` and `recipe` ----

// In `rules`, a key or a call that breaks this is invalid. In a recipe, another template must serve it. In the
// message, {name} stands for a key field's value; without a message, the condition's text is shown.
void require(bool condition, const char *message = "");

// Known at launch. An absent tensor counts as aligned.
bool given(const Tensor &);
bool aligned(const Tensor &, int64_t bytes);

// ---- In `rules` ----

void flops(int64_t count);
void may_alias(const Tensor &output, const Tensor &other);
void domain(const Scalar &, double low, double high);
void positive(const Scalar &); // and finite

// The distance from one index of the tensor's outermost extent to the next: at least the product of the other extents,
// which stay dense. The tensor ends with its last row, and the gaps between its rows are not part of it.
void row_stride(const Tensor &, int64_t elements);

// For `kiln verify` and `kiln bench`. Tensors are drawn from [-1, 1] unless they have a range here; a scalar without
// one keeps its default. An output without a tolerance has that of its type.
void test_range(const Argument &, double low, double high);
void tolerance(const Tensor &output, double relative_error);
template <class Dimension>
void sample(const Dimension &, int64_t size);
template <class Dimension>
void invariant(const Tensor &output, const Dimension &);

// For a tensor of bytes that is an array of blocks, in which not all bits make sense: each block of the test data has,
// at `offset`, a number of this type that is drawn from [low, high]. The other bytes keep the tensor's test range.
void test_member(const Tensor &, int64_t block_bytes, int64_t offset, Type, double low, double high);

// ---- In a template ----

// A choice that is open to tuning: its candidates, then the template's own pick.
template <int count>
constexpr int knob(const int (&)[count], int64_t untuned) {
    return int(untuned);
}

// Before the declaration of a kernel that lies in a .cu or .ptx file of its own: see docs/existing-kernels.md.
// KILN_FROM("file"), or KILN_FROM("file", "its name there").
#ifndef KILN_FROM
#define KILN_FROM(...)
#endif

struct Facts {
    int64_t sm; // 10 * major + minor
    int64_t multiprocessors, shared_per_block, shared_per_multiprocessor, threads_per_multiprocessor, l2_bytes;
};

#ifndef KILN_TARGET_FACTS
#define KILN_TARGET_FACTS 80, 108, 166912, 167936, 2048, 41943040
#endif

// A typical GPU of the architecture that is being compiled for. Fit for choosing tiles, not for correctness.
constexpr Facts target{KILN_TARGET_FACTS};

// The GPU that the plan is made for. Known at lookup, so for recipes only.
extern const Facts device;

// ---- In `recipe` ----

// A piece of the caller's workspace, 256-byte aligned, with arbitrary contents.
struct Workspace {
    constexpr Workspace(Type, Extents) {}
};

// The pixels that a load walks over, as {row, column}: in each of the rows first, first + step, ... up to last, the
// columns likewise; then the next item's. `first` may be negative and `last` beyond the image, where all is zeros.
struct Raster {
    constexpr Raster(Extents /* first */, Extents /* last */, Extents /* step */) {}
};

// A description of a tensor for sm_90's copy engine. Extents, strides (in elements) and the box are outermost first,
// and the last stride is 1. A kernel takes it as `const __grid_constant__ TensorMap name`.
// With a Raster it is an im2col map: the extents are {n, h, w, c}, and the box is {pixels, channels}.
struct alignas(64) TensorMap {
    TensorMap(const Tensor &, Extents extents, Extents strides, Extents box, int swizzle_bytes = 0);
    TensorMap(const Workspace &, Extents extents, Extents strides, Extents box, int swizzle_bytes = 0);
    TensorMap(const Tensor &, Extents extents, Extents strides, Extents box, int swizzle_bytes, Raster);
    TensorMap(const Workspace &, Extents extents, Extents strides, Extents box, int swizzle_bytes, Raster);
    uint64_t opaque[16];
};

// One to three integer expressions: x, y, z.
struct Shape {
    template <class X>
    constexpr Shape(const X &) {}
    constexpr Shape(int64_t, int64_t, int64_t = 1) {}
};

struct LaunchOption {};
LaunchOption shared(int64_t dynamic_bytes);
LaunchOption cluster(Shape blocks);
constexpr LaunchOption cooperative; // all blocks are resident at once, so the grid can synchronise
constexpr LaunchOption dependent;   // from sm_90, may start early: the kernel must call wait_for_earlier_kernels()

// Each kernel parameter, or each member of a parameter that is a struct, is bound by its name: to a variable of the
// recipe (an integer, a Workspace or a TensorMap), else to an argument, else to a dimension. An empty grid is skipped.
template <class Kernel, class... Options>
void launch(Kernel *kernel, Shape grid, Shape block, Options... options);

// A reference may take an output as `Exact *`. On entry `value` is the output's old content. It stores the unrounded
// result there, and in `terms` the sum of the magnitudes that were added to get it, against which errors are judged.
struct Exact {
    double value, terms;
};

// ---- In generated code ----
//
// A variant declares one of these for each choice and each knob, and calls it in place of `one_of` or `knob`.

struct Pinned {
    int value;
    template <class T, int count, class... Pick>
    constexpr T operator()(const T (&)[count], const Pick &...) const {
        return T(value);
    }
    template <int count>
    constexpr int operator()(const int (&)[count], int64_t) const { // for a list that mixes integer types
        return value;
    }
};

struct Untuned {
    template <int count>
    constexpr int operator()(const int (&candidates)[count], int64_t untuned) const {
        return knob(candidates, untuned);
    }
};

}

using namespace kiln;
