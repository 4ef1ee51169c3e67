// Has the name of another file, and a kernel with the name of one of that's.
extern "C" __global__ void weigh(const float *data, float *result) { result[threadIdx.x] = -data[threadIdx.x]; }
