# find_package(Kiln): the libraries Kiln::kiln and Kiln::shared, the programs Kiln::kilnc and Kiln::tool, and
# kiln_add_pack.
include("${CMAKE_CURRENT_LIST_DIR}/KilnLibraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KilnPack.cmake")

if(KILN_KILNC OR CMAKE_CROSSCOMPILING OR NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/KilnPrograms.cmake")
    _kiln_import_host_kilnc()
else()
    include("${CMAKE_CURRENT_LIST_DIR}/KilnPrograms.cmake")
endif()
