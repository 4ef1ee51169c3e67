// Compiles only if driver.h agrees with the toolkit's cuda.h, and kiln.h with the templates' types.
#include <cuda.h>
#include <kiln/types.cuh>
#include <string_view>
#include <type_traits>

#define _Alignas alignas
#include "driver.h"

#define SAME_CONSTANT(prefix, name, value) static_assert(int(prefix##name) == int(DRIVER_##name), #name);
CUDA_CONSTANTS(SAME_CONSTANT)

// Two types are passed alike if they have one size, and are both integers or both pointers to such types.
template <class Ours, class Theirs>
constexpr bool alike() {
    using A = std::remove_cv_t<Ours>;
    using B = std::remove_cv_t<Theirs>;
    if constexpr (std::is_void_v<A>)
        return std::is_void_v<B> || std::is_class_v<B>; // a handle
    else if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B>)
        return alike<std::remove_pointer_t<A>, std::remove_pointer_t<B>>();
    else
        return sizeof(A) == sizeof(B) && std::is_pointer_v<A> == std::is_pointer_v<B>;
}

template <class... Ours, class... Theirs>
constexpr bool same_signature(cuda_result (*)(Ours...), CUresult (*)(Theirs...)) {
    return (alike<Ours, Theirs>() && ...);
}

// cuda.h maps a name to its current symbol with a macro.
#define TEXT(symbol) std::string_view(#symbol)
#define SAME_FUNCTION(name, suffix, parameters)                                                                        \
    static_assert(TEXT(name) == #name #suffix, #name);                                                                 \
    static_assert(same_signature(static_cast<cuda_result(*) parameters>(nullptr), decltype (&name)(nullptr)), #name);
CUDA_FUNCTIONS(SAME_FUNCTION)
SAME_FUNCTION(cuFuncLoad, , (void *))

#define SAME_MEMBER(Ours, ours, Theirs, theirs) static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs), #theirs)
SAME_MEMBER(cuda_launch_config, grid, CUlaunchConfig, gridDimX);
SAME_MEMBER(cuda_launch_config, block, CUlaunchConfig, blockDimX);
SAME_MEMBER(cuda_launch_config, shared_bytes, CUlaunchConfig, sharedMemBytes);
SAME_MEMBER(cuda_launch_config, stream, CUlaunchConfig, hStream);
SAME_MEMBER(cuda_launch_config, attributes, CUlaunchConfig, attrs);
SAME_MEMBER(cuda_launch_config, attribute_count, CUlaunchConfig, numAttrs);
SAME_MEMBER(cuda_launch_attribute, value, CUlaunchAttribute, value.cooperative);
SAME_MEMBER(cuda_launch_attribute, value, CUlaunchAttribute, value.programmaticStreamSerializationAllowed);
SAME_MEMBER(cuda_launch_attribute, value.words[2], CUlaunchAttribute, value.clusterDim.z);
static_assert(sizeof(cuda_launch_attribute) == sizeof(CUlaunchAttribute));
static_assert(alignof(cuda_tensor_map) >= alignof(CUtensorMap));

#define SAME_TYPE(ours, theirs) static_assert(int(KILN_##ours) == int(kiln::theirs), #theirs)
SAME_TYPE(F16, f16);
SAME_TYPE(BF16, bf16);
SAME_TYPE(F32, f32);
SAME_TYPE(F64, f64);
SAME_TYPE(I8, i8);
SAME_TYPE(U8, u8);
SAME_TYPE(I16, i16);
SAME_TYPE(U16, u16);
SAME_TYPE(I32, i32);
SAME_TYPE(U32, u32);
SAME_TYPE(I64, i64);
SAME_TYPE(U64, u64);
