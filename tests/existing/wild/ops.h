#pragma once

// y = the reverse of x * {1, 10, 100, 1000, 1, ...} + 7 * factor
namespace chain {
Dim n;
In x{f32, {n}};
Scalar factor{f32, 1.0};
Out y{f32, {n}};

constexpr int threads = knob({32, 64}, 32);
struct Extent {
    int n;
    float factor;
};
KILN_FROM("legacy.cu") __global__ void weigh(float *x, float *y, int n);
KILN_FROM("legacy.cu") __global__ void shift(float *y, Extent extent);
KILN_FROM("legacy.cu") __global__ void reverse(float *y);

inline auto recipe() {
    require(n <= 1024);
    launch(weigh, ceil_div(n, threads), threads);
    launch(shift, ceil_div(n, threads), threads);
    launch(reverse, 1, n, shared(4 * n));
}
}

namespace negate {
Dim n;
In x{f32, {n}};
Out y{f32, {n}};
KILN_FROM("other/legacy.cu") __global__ void weigh(const float *x, float *y);
inline auto recipe() { launch(weigh, 1, n); }
}

// y = the bits in its type
namespace width {
constexpr Type dtype = one_of({f32, f64});
Out y{dtype, {4}};
KILN_FROM("legacy.cu", "old::maths::fill") __global__ void overloaded(Element<dtype> *y);
inline auto recipe() { launch(overloaded, 1, 4); }
}

// y[i] = 1 - 6 * i
namespace steps {
Out y{i32, {4}};
namespace old::maths {
enum class Sign { plus, minus };
struct Twice;
template <class Function, Sign sign, bool is_odd, int step = 3>
KILN_FROM("legacy.cu")
__global__ void count(int *y);
}
inline auto recipe() { launch(old::maths::count<old::maths::Twice, old::maths::Sign::minus, true>, 1, 4); }
}
