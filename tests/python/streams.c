/* Adds streams to the stand-in driver, and lets test_devices.py read its records through ctypes. */
#include <string.h>

#include "stand_in.h"

cuda_result cuStreamIsCapturing(void *stream, int *status);
cuda_result cuStreamGetId(void *stream, unsigned long long *id);
cuda_result cuCtxSynchronize(void);
void set_capturing(bool is_capturing);
void forget_launches(void);
void *first_stream(void);
void *first_parameter(int index);
int count_libraries(void);

int libraries_at_last_wait;

cuda_result cuStreamIsCapturing(void *stream, int *status) {
    *status = stream && stand_in.is_capturing;
    return 0;
}

cuda_result cuStreamGetId(void *stream, unsigned long long *id) {
    *id = (uintptr_t)stream;
    return 0;
}

cuda_result cuCtxSynchronize(void) {
    libraries_at_last_wait = stand_in.libraries;
    return 0;
}

void set_capturing(bool is_capturing) { stand_in.is_capturing = is_capturing; }

void forget_launches(void) {
    stand_in.launch_count = 0;
    for (int i = 0; i < 4; i++)
        stand_in.parameter_bytes[i] = sizeof(void *);
}

void *first_stream(void) { return stand_in.launches[0].config.stream; }

void *first_parameter(int index) {
    void *address;
    memcpy(&address, stand_in.launches[0].parameters[index], sizeof address);
    return address;
}

int count_libraries(void) { return stand_in.libraries; }
