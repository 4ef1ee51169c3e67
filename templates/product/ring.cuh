// The steps of a tile on their way through shared memory, for a block whose threads all load and all multiply. A stage
// has the left panel, then the right one. A feed fills the next step's stage in two halves, `start` and `finish`, and
// takes what lies past the end as zeros.
template <int stages, int stage_bytes, class Feed>
class Ring {
  public:
    __device__ Ring(char *memory, Feed &feed) : memory(memory), feed(feed) {
#pragma unroll 1
        for (int stage = 0; stage < stages - 1; stage++) {
            feed.start(memory + stage * stage_bytes);
            close_copies();
            feed.finish(memory + stage * stage_bytes);
        }
        wait_for_copies<stages - 2>();
        __syncthreads();
    }

    __device__ const char *stage() const { return memory + current; }

    // Once in each step, early.
    __device__ void refill() {
        feed.start(memory + spent);
        close_copies();
    }

    // After the step's last read of `stage()`.
    __device__ void advance() {
        feed.finish(memory + spent);
        spent = current;
        current = current == (stages - 1) * stage_bytes ? 0 : current + stage_bytes;
        wait_for_copies<stages - 2>();
        __syncthreads();
    }

    // After it, the memory is free for other uses.
    __device__ void close() {
        wait_for_copies<0>();
        __syncthreads();
    }

  private:
    char *memory;
    Feed &feed;
    int current = 0, spent = (stages - 1) * stage_bytes;
};
