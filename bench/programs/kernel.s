; What gcc's code calls. It gets our runtime's print and arithmetic, since its own division does not link.

start:
    bsr _kernel
    bra rt_exit
_light_sensor:
    bra rt_power_0
_motor:
    mov.w #0x01aa, r1
    bra rt_motor
_print:
    mov.w r0, r1
    shll r0h
    subx r0l, r0l
    mov.b r0l, r0h
    bra rt_print
___mulhi3:
    bra rt_multiply16

; C rounds toward zero. No kernel has a negative divisor.
___modhi3:
    bsr ___divhi3
    mov.w r1, r0
    rts
___divhi3:
    mov.w r0, r0
    bmi 1f
    bra rt_divide16_unsigned
1:  bsr 2f
    bsr rt_divide16_unsigned
    not r1h
    not r1l
    adds #1, r1
2:  not r0h
    not r0l
    adds #1, r0
    rts
