/* Normalises four numbers, whose mean is 4 and whose variance is 5. With eps = 11 that divides by sqrt(5 + 11) = 4,
 * and prints -0.75 -0.25 0.25 0.75. */
#include <stdio.h>

#include "kernels_open.h" /* kernels_open, and the typed calls for kernels.yaml */

static kiln_status normalise(kiln_pack *pack, float *on_device) {
    kernels_instance_norm_fwd_key key = {.n = 1, .c = 1, .spatial = 4};
    kernels_instance_norm_fwd_plan plan;
    kernels_instance_norm_fwd_args args = kernels_instance_norm_fwd_default_args();
    args.x = on_device;
    args.y = on_device;
    args.eps = 11;
    kiln_status status = kernels_instance_norm_fwd_lookup(pack, &key, &plan);
    return status ? status : kernels_instance_norm_fwd_launch(&plan, &args, NULL, 0, NULL);
}

int main(void) {
    float values[] = {1, 3, 5, 7};
    kiln_pack *pack;
    void *on_device = NULL;
    int failed = kernels_open(&pack) || kiln_allocate(sizeof values, &on_device) ||
                 kiln_copy_to_device(on_device, values, sizeof values) || normalise(pack, on_device) ||
                 kiln_copy_to_host(values, on_device, sizeof values);
    if (failed)
        fprintf(stderr, "%s\n", kiln_last_error());
    else
        printf("%.2f %.2f %.2f %.2f\n", values[0], values[1], values[2], values[3]);
    kiln_free(on_device);
    kiln_close(pack);
    return failed;
}
