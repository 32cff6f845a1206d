/* A Cortex-M4 with 256 KiB of RAM, at the addresses of QEMU's mps2-an386. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 256K
}
ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) } > FLASH
  .rodata : { *(.rodata*) } > FLASH
  .request : { *(.request) } > FLASH
  .data : { *(.data*) *(.init_array*) } > RAM
  .bss (NOLOAD) : { bss_start = .; *(.bss*) . = ALIGN(4); stack_limit = .; } > RAM
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.data) == 0, "the start-up code neither copies data nor runs constructors")
