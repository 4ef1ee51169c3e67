// No op names this file, and it is no template.
namespace chain::detail {
__global__ void unused() {}
}
