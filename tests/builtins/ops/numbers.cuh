// The built-ins that involve one thread.

#define ROUNDINGS(name, value) name##_rn(value) << name##_rz(value) << name##_ru(value) << name##_rd(value)

__device__ inline void widen(Thread &thread){
#define WIDEN(name, One, Other)                                                                                        \
    {                                                                                                                  \
        One a = __ushort_as_##name(thread.operand<unsigned short>(0));                                                 \
        double implicit = a;                                                                                           \
        thread << __##name##2float(a) << implicit << Other(a) << ROUNDINGS(__##name##2int, a)                          \
               << __##name##2ushort_rn(a) << __##name##2ll_rn(a) << short(a) << bool(a) << -a << __habs(a)             \
               << __hisnan(a) << __hisinf(a);                                                                          \
    }
    WIDEN(half, half, nv_bfloat16) WIDEN(bfloat16, nv_bfloat16, half)
#undef WIDEN
}

__device__ inline void narrow(Thread &thread) {
    double wide = thread.operand<double>(0);
    float single = thread.operand<float>(1);
    if (thread.operand<int>(2) == 10)
        thread << __double2half(wide) << ROUNDINGS(__float2half, single);
    else
        thread << __double2bfloat16(wide) << ROUNDINGS(__float2bfloat16, single);
}

template <class One, class Pair>
__device__ void compute_in(Thread &thread) {
    static_assert(sizeof(One) == 2 && alignof(One) == 2 && sizeof(Pair) == 4 && alignof(Pair) == 4);
    One a = thread.operand<One>(0), b = thread.operand<One>(1), c = thread.operand<One>(2);
    Pair ab(a, b), bc(b, c), ca(c, a), sums = ab;
    sums += bc;
    thread << a + b << __hsub(a, b) << a * b << __hdiv(a, b) << __hfma(a, b, c) << __hmin(a, b) << __hmax(a, b);
    thread << (a < b) << (a >= b) << (a == b) << (a != b) << __hne(a, b);
    thread << sums.y << __hmul2(ab, bc).y << __hfma2(bc, ca, ab).x << __hlt2(ab, bc).y << __lowhigh2highlow(ab).x;
    thread << One(thread.operand<int>(3)) << One(thread.operand<long long>(3)) << One(thread.operand<uint64_t>(3));
}

__device__ inline void compute_in_halves(Thread &thread) {
    half2 pair = __floats2half2_rn(1, 2);
    nv_bfloat162 other = __float22bfloat162_rn(make_float2(3, 4));
    thread << pair << other << __half22float2(pair) << __low2float(other) << __high2half2(pair);
    compute_in<half, half2>(thread);
    compute_in<nv_bfloat16, nv_bfloat162>(thread);
}

__device__ inline void compute_in_reals(Thread &thread) {
    static_assert(alignof(char2) == 2 && alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(int2) == 8);
    static_assert(alignof(float3) == 4 && sizeof(float3) == 12 && alignof(uint4) == 16 && alignof(double2) == 16);
    float a = thread.operand<float>(0), b = thread.operand<float>(1), tame = thread.operand<float>(3);
    double wide = thread.operand<double>(2);
    thread << ROUNDINGS(__float2int, a) << __float2uint_rn(a) << __float2ll_rz(a) << __float2ull_ru(a);
    thread << ROUNDINGS(__double2int, wide) << __double2uint_rz(wide) << __double2ll_rn(wide) << __double2ull_rd(wide);
    thread << __double2float_rn(wide) << __int2float_rn(__float_as_int(a)) << __uint2float_rn(__float_as_uint(a));
    thread << __hiloint2double(__double2loint(wide), __double2hiint(wide));
    thread << min(a, b) << max(a, b) << max(a, wide) << abs(a) << sqrt(a) << __saturatef(a);
    thread << __fmul_rn(a, b) << __fdiv_rn(a, b) << __frcp_rn(a) << __drcp_rn(wide) << fma(a, b, -(a * b));
    thread << exp(tame) << erf(tame) << rsqrtf(tame) << __expf(tame) << __exp10f(tame) << __logf(tame)
           << __log10f(tame);
    thread << __powf(tame, 1.5f) << __sinf(tame) << __fdividef(3, tame) << __fdividef(tame, 0x1p127f + tame)
           << normcdff(tame);
}

__device__ inline void compute_in_integers(Thread &thread) {
    uint64_t long_a = thread.operand<uint64_t>(0), long_b = thread.operand<uint64_t>(1);
    unsigned a = long_a, b = long_b, c = thread.operand<unsigned>(2);
    thread << __popc(a) << __popcll(long_a) << __clz(a) << __clzll(long_a) << __ffs(a) << __ffsll(long_a);
    thread << __brev(a) << __brevll(long_a) << __byte_perm(a, b, c);
    thread << __funnelshift_l(a, b, c) << __funnelshift_lc(a, b, c) << __funnelshift_r(a, b, c)
           << __funnelshift_rc(a, b, c);
    thread << __mulhi(a, b) << __umulhi(a, b) << __mul64hi(long_a, long_b) << __umul64hi(long_a, long_b);
    thread << __mul24(a, b) << __umul24(a, b) << __sad(a, b, c) << __usad(a, b, c);
    thread << __dp4a(int(a), int(b), int(c)) << __dp4a(a, b, c);
    thread << min(int(a), int(b)) << min(int(a), b) << max(int64_t(long_a), long_b);
#define SIZES(name) name##4(a, b) << name##2(a, b)
    thread << SIZES(__vadd) << SIZES(__vsub) << SIZES(__vcmpeq) << SIZES(__vcmpne);
#define SIGNS(name) SIZES(name##s) << SIZES(name##u)
    thread << SIZES(__vaddss) << SIZES(__vaddus) << SIZES(__vsubss) << SIZES(__vsubus) << SIGNS(__vabsdiff);
    thread << SIGNS(__vmin) << SIGNS(__vmax) << SIGNS(__vcmplt) << SIGNS(__vcmple) << SIGNS(__vcmpgt)
           << SIGNS(__vcmpge);
#undef SIGNS
#undef SIZES
}

#undef ROUNDINGS
