// Mods and overlays for 32-bit games find the device's vtable by scanning the first megabyte or so of
// d3d9.dll for the instructions with which Microsoft's constructor stores it. These are such instructions,
// never run. The linker puts .init before all other code.
#ifdef __i386__
__asm__(
    ".section .init, \"xr\"\n"
    "movl $__ZTVN5soft94d3d96DeviceE + 8, (%esi)\n"  // past the offset and the type's information
    "movl %eax, 0x1000(%esi)\n"
    "movl %eax, 0x1004(%esi)\n"
    ".text\n");
#endif
