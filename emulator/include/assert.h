// A kernel's assertion that fails ends the launch, not the program. Like any <assert.h>, this has no guard.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : emulator_trap("fails the assertion " #__VA_ARGS__))
#endif
