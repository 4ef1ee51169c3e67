# cmake -DSTEM=FOLDER/STEM -P checksum.cmake: writes STEM.checksum, a header that changes only when the pack or its
# emulator does. The source that opens the pack includes it, so the target is linked again exactly then, and a compiler
# cache that knows nothing of .incbin cannot answer with an old pack.
cmake_minimum_required(VERSION 3.21)

file(MD5 "${STEM}.kiln" checksum)
if(EXISTS "${STEM}.host.so")
    file(MD5 "${STEM}.host.so" of_emulator)
    string(APPEND checksum "${of_emulator}")
endif()
file(CONFIGURE OUTPUT "${STEM}.checksum" CONTENT "#define KILN_PACK_CHECKSUM \"@checksum@\"\n" @ONLY)
