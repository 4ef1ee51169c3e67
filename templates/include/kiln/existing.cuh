// For the unit that kilnc writes around an existing .cu file: finding a kernel, and comparing its parameters with those
// that the op declares. The file may have any name or macro but those that start with kiln_, so this includes nothing.
// Before it, kilnc declares __half and __nv_bfloat16.
#pragma once

// Stands for a struct or an enum of the op's header, of which only the size can be compared.
template <int bytes>
struct kiln_opaque {
    char content[bytes];
};

// Among overloads, the one with the declared parameters. A kernel without overloads is taken whatever it has.
template <class... Declared>
struct kiln_declared {
    static constexpr auto kiln_find(void (*kernel)(Declared...)) { return kernel; }
    template <class... Actual>
    static constexpr auto kiln_find(void (*kernel)(Actual...)) {
        return kernel;
    }
};

// The elements whose meaning is certain. Unsigned integers, bytes, vectors and structs may hold any bits, and have 0.
// clang-format off
template <class T> constexpr int kiln_element = 0;
template <class T> constexpr int kiln_element<const T> = kiln_element<T>;
template <> constexpr int kiln_element<__half> = 1;
template <> constexpr int kiln_element<__nv_bfloat16> = 2;
template <> constexpr int kiln_element<float> = 3;
template <> constexpr int kiln_element<double> = 4;
template <> constexpr int kiln_element<short> = 5;
template <> constexpr int kiln_element<int> = 6;
template <> constexpr int kiln_element<long> = 7;
template <> constexpr int kiln_element<long long> = 7;

template <class T> constexpr bool kiln_is_real = kiln_element<T> == 3 || kiln_element<T> == 4;

template <class Declared, class Actual>
constexpr bool kiln_agree = kiln_is_real<Declared> == kiln_is_real<Actual>;
template <class Declared, class Actual>
constexpr bool kiln_agree<Declared *, Actual> = !kiln_element<Actual>;
template <class Declared, class Actual>
constexpr bool kiln_agree<Declared *, Actual *> =
    !kiln_element<Declared> || !kiln_element<Actual> || kiln_element<Declared> == kiln_element<Actual>;
// clang-format on

template <int count, class... Actual>
constexpr bool kiln_has_count(void (*)(Actual...)) {
    return sizeof...(Actual) == count;
}

// Of a parameter whose size differs, the answer is `if_other_size`.
template <bool if_other_size, int position, int count, class Declared, class... Actual>
constexpr bool kiln_has_parameter(void (*)(Actual...)) {
    const bool fits[] = {(sizeof(Actual) == sizeof(Declared) ? kiln_agree<Declared, Actual> : if_other_size)..., true};
    return sizeof...(Actual) != count || fits[position];
}

// nvcc names an unnamed namespace after the unit's first external definition, and without one, after its own process.
int kiln_unit = 1;
