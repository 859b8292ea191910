/* SPDX-License-Identifier: Apache-2.0 */
/* The C preprocessor reads this first. */
#include "memory_map.h"

ENTRY(reset)

MEMORY {
    rom : ORIGIN = ROM_BASE, LENGTH = ROM_SIZE
    ram : ORIGIN = SRAM_BASE, LENGTH = SRAM_SIZE
}

SECTIONS {
    .text : {
        KEEP(*(.reset))
        /* The steps that all jobs share stay together, and beside the board's callbacks. Were
         * they 4 KiB apart, each would push the other out of the direct-mapped cache. */
        *(.text.board_* .text.read_core .text.write_core .text.draw .text.hot*)
        *(.text*)
        *(.rodata* .srodata*) /* after the code, so that an image's size does not move it */
        . = ALIGN(8);
    } > rom
    .data : { data_start = .; *(.data* .sdata*) . = ALIGN(8); data_end = .; } > ram AT > rom
    .bss : { *(.bss* .sbss* COMMON) zeros_end = .; } > ram
    data_in_rom = LOADADDR(.data);
    stack_top = ORIGIN(ram) + LENGTH(ram);
}
