# pip builds the package, with ../setup.py. This holds its C to the project's warnings, and shows it to clang-tidy.
execute_process(COMMAND python3 -c "import sysconfig; print(sysconfig.get_path('include'))"
    OUTPUT_VARIABLE python_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${python_headers}/Python.h")
    message(FATAL_ERROR "python3 or its headers are missing: build-rules/setup.sh test installs them")
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(kiln_python OBJECT ${sources})
target_include_directories(kiln_python SYSTEM PRIVATE ${python_headers})
target_link_libraries(kiln_python PRIVATE kiln_static)
