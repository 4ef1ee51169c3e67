add_executable(example-normalise normalise.c)
target_link_libraries(example-normalise PRIVATE kiln_static m)

add_executable(example-multiply multiply.c)
target_link_libraries(example-multiply PRIVATE kiln_static kiln_gguf m)

add_executable(example-train train/train.c)
target_link_libraries(example-train PRIVATE kiln_static m)

add_executable(example-resnet resnet/main.c resnet/network.c resnet/picture.c resnet/weights.c)
target_link_libraries(example-resnet PRIVATE kiln_static)
