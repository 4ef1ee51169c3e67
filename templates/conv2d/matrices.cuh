// A product's operands as matrices. An element's address has a part from its line and a part from its depth, each
// worked out by a side. Within a `run` of a side, neighbours lie one `stride` apart, and need not be worked out again.
// A side's size is known to be a `multiple` of something, so such runs are whole.

struct Part {
    Offset offset;
    int y, x; // its share of the position in the image
    int left; // how many of its run exist, from this one on
};

constexpr int endless = 1 << 10; // longer than any tile

constexpr int64_t known_multiple(bool is_known, int64_t size) { return is_known ? size : 1; }

struct Channels {
    static constexpr int run = endless, multiple = known_multiple(has_fixed_channels, outs_of(planned));
    int count;
    Offset stride;

    __device__ Part at(int index) const { return {index * stride, 0, 0, count - index}; }
};

// One direction of a walk through an image or a filter: `count` places from `first` on, `step` apart.
struct Walk {
    unsigned count;
    int first, step;

    __device__ int at(unsigned nth) const { return first + int(nth) * step; }
};

// [tap, channel]
struct Taps {
    static constexpr int run = greatest(tap_multiple, 1),
                         multiple = known_multiple(has_fixed_channels, ins_of(planned));
    Walk down, across;
    int channels, width;
    Offset tap_stride, stride;

    __device__ Part at(unsigned index) const {
        int channel = take_digit(index, round_up(channels, run));
        bool exists = index < down.count * across.count;
        int x = across.at(take_digit(index, max(across.count, 1u))), y = down.at(index);
        return {(Offset(y) * width + x) * tap_stride + channel * stride, y, x, exists ? channels - channel : 0};
    }
};

// [item, row, column], up to `end`. They are `dense` if they are all of the image's pixels.
template <bool dense>
struct Pixels {
    static constexpr int run = dense && layout == nhwc ? endless : 1, multiple = 1;
    Walk down, across;
    Image image;
    int end;
    Offset stride = image.channels;

    __device__ Part at(unsigned index) const {
        int left = end - int(index), y = 0, x = index;
        if (run == 1 && dense)
            x = take_digit(index, plane_of(image));
        if (!dense)
            x = across.at(take_digit(index, across.count)), y = down.at(take_digit(index, down.count));
        Offset pixel = Offset(y) * Offset(image.width) + x;
        return {(run == 1 ? Offset(index) * Offset(volume_of(image)) : 0) + pixel * Offset(column_stride_of(image)), y,
                x, left};
    }
};

struct Place {
    const Value *address;
    bool is_inside;
};

// `chunked` says that whole, aligned chunks lie along its inner side. If it is `padded`, positions may lie outside.
template <class LineSide, class DepthSide, bool deep, bool chunked, bool padded = false>
struct Matrix {
    using Lines = LineSide;
    using Depth = DepthSide;
    static constexpr bool is_deep = deep, is_chunked = chunked;

    const Value *first;
    Lines lines;
    Depth depth;
    Image image;

    __device__ Place at(Part line, Part deep_part) const {
        int y = line.y + deep_part.y, x = line.x + deep_part.x, height = image.height, width = image.width;
        Offset offset = line.offset + deep_part.offset;
        if (padded && reflects)
            offset += (Offset(mirrored(y, height) - y) * width + mirrored(x, width) - x) * column_stride_of(image);
        return {first + offset, !padded || reflects || (unsigned(y) < height && unsigned(x) < width)};
    }
};

constexpr bool may_pad = !has_fixed_image || reads_padding(planned.down) || reads_padding(planned.across);
constexpr bool source_is_chunked =
    is_aligned && (layout == nhwc || (is_flat && plane_of(source_of(planned)) % chunk_values == 0));

__device__ inline Pixels<is_flat> source_pixels(Layer layer, int end) {
    auto walk = [](Axis axis) { return Walk{unsigned(cells_of(axis)), 0, int(step_of(axis))}; };
    return {walk(layer.down), walk(layer.across), source_of(layer), end};
}

__device__ inline Taps source_taps(Layer layer, Phase down, Phase across) {
    auto walk = [](Phase phase) { return Walk{unsigned(phase.taps), int(phase.origin), int(phase.move)}; };
    Image image = source_of(layer);
    return {walk(down),
            walk(across),
            int(ins_of(layer)),
            int(image.width),
            Offset(column_stride_of(image)),
            Offset(channel_stride_of(image))};
}

__device__ inline const Value *group_in(const Value *tensor, Image image, int64_t group, int64_t channels) {
    return tensor + group * channels * channel_stride_of(image);
}
