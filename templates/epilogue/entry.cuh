// One element of an optional tensor of parameters or statistics. Asking for it takes no branch and no conversion,
// either of which can make the compiler wait for it, or for the data before it.
template <Type type>
class Entry {
  public:
    __device__ Entry(Wide fallback = 0) : bits(Vector<type, 1>::round({fallback})) {}

    __device__ void load(const Element<type> *tensor, int64_t index, bool wanted = true) {
        bits.load(tensor + index, wanted && tensor);
    }

    __device__ Wide value() const { return bits.widen()[0]; }

  private:
    Vector<type, 1> bits;
};
