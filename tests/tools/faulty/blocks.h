// y[i] = scale * count, from blocks of a user's own format: {u8 any; f32 scale; i16 count; u8 any[spare]}, packed.
#pragma once

#include <kiln/language.cuh>

namespace blocks {

enum Slip { no_slip, assumes_4_bytes, outside_block, too_many, not_bytes };

constexpr Slip slip = one_of({no_slip, assumes_4_bytes, outside_block, too_many, not_bytes}, no_slip);
Dim n, spare = 0;

In data{u8, {n, 7 + spare}};
Out y{f32, {n}};

inline auto rules() {
    require(aligned(data, 2), "data must start at an even address");
    test_range(data, 0, 255);
    test_member(data, 7 + spare, 1, f32, 2, 3);
    test_member(data, 7 + spare, slip == outside_block ? 6 : 5, i16, -300, -200);
    if (slip == too_many) {
        test_member(data, 7, 0, u8, 0, 1);
        test_member(data, 7, 0, u8, 0, 2);
        test_member(data, 7, 0, u8, 0, 3);
    }
    if (slip == not_bytes)
        test_member(y, 8, 0, f16, 0, 1);
}

}
