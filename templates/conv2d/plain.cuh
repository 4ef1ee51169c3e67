// The last resort, for any key on any GPU: a thread works out one element of the target after another.

constexpr int priority = -1, threads = 256;

__global__ void __launch_bounds__(threads)
    convolve(Key key, const Value *source, const Value *weight, Destination destination) {
    Layer layer = key.layer();
    Image from = source_of(layer), to = target_of(layer);
    for (uint64_t at = uint64_t(blockIdx.x) * threads + threadIdx.x; at < layer.items * volume_of(to);
         at += uint64_t(gridDim.x) * threads) {
        uint64_t item = at / volume_of(to), channel = at / channel_stride_of(to) % to.channels;
        uint64_t pixel = at / column_stride_of(to) % plane_of(to), row = pixel / to.width, column = pixel % to.width;
        uint64_t group = channel / outs_of(layer), out = channel % outs_of(layer);
        Phase down = phase_of(layer.down, row % cell_size_of(layer.down));
        Phase across = phase_of(layer.across, column % cell_size_of(layer.across));
        int64_t top = row / cell_size_of(layer.down) * step_of(layer.down) + down.origin;
        int64_t left = column / cell_size_of(layer.across) * step_of(layer.across) + across.origin;

        Wide sum = 0;
        for (int64_t i = 0; i < down.taps; i++) {
            for (int64_t j = 0; j < across.taps; j++) {
                int64_t y = mirrored(top + i * down.move, from.height),
                        x = mirrored(left + j * across.move, from.width);
                bool is_inside = uint64_t(y) < from.height && uint64_t(x) < from.width;
                Wide part = 0; // two short chains are more exact than a long one
                for (int64_t in = 0; in < ins_of(layer); in++) {
                    Wide value = is_inside ? Wide(source[offset_in(from, item, group * ins_of(layer) + in, y, x)]) : 0;
                    int64_t tap = weight_offset(layer, group, out, in, down.first_tap + i * down.tap_step,
                                                across.first_tap + j * across.tap_step);
                    part = fma(Wide(weight[tap]), value, part);
                }
                sum += part;
            }
        }
        Wide shift = destination.shift_of(destination.bias_at(channel));
        destination.store<1, 1>([&](int) { return Array<Wide, 1>{sum}; }, [&](int, int) { return shift; },
                                [&](int) {
                                    return Spot{int64_t(at), true};
                                });
    }
}

inline auto launch_pass(const In &source, const Out &output, const Tensor & /* added */) {
    auto layer = key_layer();
    launch(convolve, least(ceil_div(layer.items * volume_of(target_of(layer)), threads), 1 << 24), threads);
}
