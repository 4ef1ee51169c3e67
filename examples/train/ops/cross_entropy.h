// A classifier's loss on each of m samples, and the gradient of the mean loss.
//
//     p[i] = softmax(logits[i])
//     loss[i] = -log(p[i, label[i]])
//     dlogits[i, j] = (p[i, j] - (j == label[i])) / m
#pragma once

#include <kiln/language.cuh>

namespace cross_entropy {

Dim m, n;

In logits{f32, {m, n}}, label{i32, {m}}; // a label must be from 0 to n - 1
Out loss{f32, {m}}, dlogits{bf16, {m, n}};

inline auto rules() {
    require(n >= 2, "n={n} must be at least 2");
    test_range(logits, -8, 8);
    test_range(label, 0, 1); // the classes that every key has
}

}
