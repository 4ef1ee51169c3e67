find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(targets|writer)\\.c$")

add_library(kiln_static STATIC ${sources})
add_library(kiln_shared SHARED ${sources})
foreach(library kiln_static kiln_shared)
    target_include_directories(${library} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME kiln POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endforeach()
set_target_properties(kiln_shared PROPERTIES DEFINE_SYMBOL KILN_BUILDING_SHARED SOVERSION 0)

# For kilnc and kiln only.
add_library(kiln_pack_writer STATIC writer.c)
target_link_libraries(kiln_pack_writer PUBLIC kiln_static)
add_library(kiln_targets STATIC targets.c)
target_include_directories(kiln_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
