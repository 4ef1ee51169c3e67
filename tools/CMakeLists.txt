# PTX for the oldest supported architecture, which the driver compiles for whatever GPU is present.
set(ptx ${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx)
set(embedded_ptx ${CMAKE_CURRENT_BINARY_DIR}/kernels_ptx.c)
set(runtime ${PROJECT_SOURCE_DIR}/runtime)
add_custom_command(OUTPUT ${embedded_ptx} BYPRODUCTS ${ptx}
    COMMAND ${KILN_NVCC} -std=c++17 -ptx -arch=compute_75 -I${runtime}
            ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o ${ptx}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${ptx} -DOUTPUT=${embedded_ptx} -DNAME=kernels_ptx
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS kernels.cu kernels.h loops.h elements.h random.h embed.cmake ${runtime}/kiln.h
    VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c sweep/*.c tune/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(kiln_tool_core STATIC ${sources} ${embedded_ptx})
target_include_directories(kiln_tool_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_tool_core PUBLIC kiln_static kiln_targets Jansson::jansson Yaml::yaml m)

add_executable(kiln_tool main.c)
add_executable(Kiln::tool ALIAS kiln_tool)
target_link_libraries(kiln_tool PRIVATE kiln_tool_core)
set_target_properties(kiln_tool PROPERTIES OUTPUT_NAME kiln EXPORT_NAME tool)
