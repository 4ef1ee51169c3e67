// An op for the tests of linking: its recipe has a tensor map, a cluster and launches under conditions. Keys ignore
// the capital in its name.
namespace Tiles {

enum Edge { zero, wrap };
constexpr Edge edge = one_of({zero, wrap}, zero);
Dim rows, columns, pitch = columns;

In x{f16, {rows, pitch}}, mask{u8, {rows}, optional};
Scalar shift{i32, -3};
Out y{f32, {rows}};

inline auto rules() { require(pitch >= columns, "pitch={pitch} is less than columns={columns}"); }

}
