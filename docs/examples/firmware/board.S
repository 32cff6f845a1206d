// Start-up, and a line to the host by Arm's semihosting. See board.hpp.
  .syntax unified
  .thumb
  .equ SYS_WRITEC, 0x03
  .equ SYS_EXIT, 0x18
  .equ APPLICATION_EXIT, 0x20026
  .equ UNUSED_STACK, 0xa5a5a5a5

  .section .vectors, "a"
  .word stack_top, reset, fault, fault

  .section .request, "a"
  .global kRequestStart, kRequestEnd
kRequestStart:
  .incbin REQUEST
kRequestEnd:

  .text
  .global reset, send_byte, send_number, stack_used

  .thumb_func
reset:
  ldr r0, =bss_start
  ldr r1, =stack_limit
  movs r2, #0
  bl fill
  mov r1, sp
  ldr r2, =UNUSED_STACK
  bl fill
  bl serve
  push {r0, r1}
  bl stack_used
  bl send_number
  pop {r0, r1}
  ldr r1, =APPLICATION_EXIT
  cbnz r0, exit
  .thumb_func
fault:
  movs r1, #0
exit:
  movs r0, #SYS_EXIT
  bkpt 0xab

// Stores r2 from r0 up to r1.
fill:
  cmp r0, r1
  itt lo
  strlo r2, [r0], #4
  blo fill
  bx lr

  .thumb_func
send_byte:
  push {r0, lr}
  mov r1, sp
  movs r0, #SYS_WRITEC
  bkpt 0xab
  pop {r0, pc}

  .thumb_func
send_number:
  push {r4, lr}
  mov r4, r0
  .rept 4
  mov r0, r4
  bl send_byte
  lsrs r4, #8
  .endr
  pop {r4, pc}

  .thumb_func
stack_used:
  ldr r0, =stack_limit
  ldr r1, =UNUSED_STACK
1:
  ldr r2, [r0], #4
  cmp r2, r1
  beq 1b
  ldr r1, =stack_top + 4
  subs r0, r1, r0
  bx lr
