# A project of its own, to copy. With an installed Kiln:
#     cmake -B build -DCMAKE_PREFIX_PATH=PREFIX -DSM=80 && cmake --build build && build/app
# With none, give -DKILN_REPOSITORY=URL instead of the prefix.
# With no GPU, give -DSM=host, and run with KILN_EMULATOR=build/kernels.host.so.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C)

set(SM 80 90 CACHE STRING "The GPUs to build for")
set(KILN_REPOSITORY "" CACHE STRING "The git URL of Kiln, to build it with this project")

if(KILN_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(Kiln GIT_REPOSITORY ${KILN_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(Kiln)
else()
    find_package(Kiln 0.1 REQUIRED)
endif()

# The pack lies beside the program.
add_executable(app app.c)
kiln_add_pack(app MANIFEST kernels.yaml SM ${SM})
install(TARGETS app)
install(FILES $<TARGET_PROPERTY:app,KILN_PACKS> TYPE BIN)

# The same source, with the pack inside the program.
add_executable(app_embedded app.c)
kiln_add_pack(app_embedded MANIFEST kernels.yaml SM ${SM} EMBED)
install(TARGETS app_embedded)
