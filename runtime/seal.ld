/* The default layout: everything in the presets' RAM. Override a size with --defsym. */
ENTRY(_start)

__ram_size = DEFINED(__ram_size) ? __ram_size : 128M;
__stack_size = DEFINED(__stack_size) ? __stack_size : 8M;

SECTIONS
{
    /* The stack comes first, so that an overflow leaves RAM and faults. */
    __stack = 0x80000000 + __stack_size;
    . = __stack;

    .text : { *(.text.start) *(.text .text.*) }

    . = ALIGN(4096);
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }
    .eh_frame_hdr : { __eh_frame_hdr_start = .; *(.eh_frame_hdr) __eh_frame_hdr_end = .; }
    .eh_frame : { __eh_frame_start = .; KEEP(*(.eh_frame)) __eh_frame_end = .; }
    .preinit_array : { KEEP(*(.preinit_array)) }
    .init_array : { KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array)) }
    .fini_array : { KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array)) }

    /* The emulator is slow to store to a page that holds code. */
    . = ALIGN(4096);
    .data : { *(.data .data.* .sdata .sdata.*) }
    /* There is one thread, which uses the template itself. */
    .tdata : ALIGN(64) { __tls_base = .; *(.tdata .tdata.* .tbss .tbss.*) }
    .bss : { __bss_start = .; *(.sbss .sbss.* .scommon .bss .bss.* COMMON) __bss_end = .; }

    __heap_start = ALIGN(16);
    __heap_end = 0x80000000 + __ram_size;

    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr) }
}
