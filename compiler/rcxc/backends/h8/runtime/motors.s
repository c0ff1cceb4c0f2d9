; The motors. At power n, one is driven in n + 1 of every eight ticks and floats in the others.

.equ ALL_MOTORS, 0x0700

; r0: the power. r1h: which motors, with A in bit 0. r1l: the latch's two bits for the mode, four times over.
.section .text.motors
rt_motor:
    mov.w #7, r2
    cmp.w r2, r0
    bhi rt_hold_motor
    mov.b @(pulse_patterns, r0), r0l
    bra 1f
coast_all:
    mov.w #ALL_MOTORS, r1
    bra rt_hold_motor
brake_all:
    mov.w #ALL_MOTORS | 0xff, r1
; The same at full power.
rt_hold_motor:
    mov.b #0xff, r0l
1:  mov.w #MOTORS, r2
.irp bits, 0xc0, 0x0c, 0x03
    shlr r1h
    bcc 2f
    mov.b r1l, r0h
    and #\bits, r0h
    mov.w r0, @r2
2:  adds #2, r2
.endr

pulse_motors:
    mov.b @clock+3:8, r1l
    mov.b #0, r1h
.irp motor, 0, 2, 4
    mov.w @MOTORS+\motor, r0
    btst r1l, r0l
    beq 1f
    or r0h, r1h
1:
.endr
    mov.b r1h, @MOTOR_LATCH:8
    rts

pulse_patterns:
    .byte 0x01, 0x11, 0x49, 0x55, 0x6d, 0x77, 0x7f, 0xff
