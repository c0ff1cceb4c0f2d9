; Products and shifts. A routine that checks sets C if the exact result does not fit.

; It keeps r3.
.section .text.multiply16
rt_multiply16:
    mov.b r0h, r2l
    mulxu r1l, r2
    mov.b r0l, r2h
    mulxu r1l, r0
    mov.b r1h, r1l
    mulxu r2h, r1
    add.b r1l, r0h
    add.b r2l, r0h
    rts

; r0 times r1, exactly, into r0:r1. Read as unsigned, a negative factor adds the other to the high word.
.section .text.multiply_wide
rt_multiply_wide:
    mov.b r0h, r2l
    or r1h, r2l
    bpl rt_multiply_wide_unsigned
    sub.w r2, r2
    mov.w r0, r0
    bpl 1f
    mov.w r1, r2
1:  mov.w r1, r1
    bpl 2f
    add.w r0, r2
2:  push r2
    bsr rt_multiply_wide_unsigned
    pop r2
    sub.w r2, r0
    rts

.section .text.multiply_wide_unsigned
rt_multiply_wide_unsigned:
    mov.w r0, r2
    mov.b r0h, r0l
    mulxu r1h, r0
    mov.b r2l, r3l
    mulxu r1h, r3
    mov.b r2l, r1h
    mov.b r1l, r2l
    mulxu r2h, r2
    mulxu r1h, r1
    add.w r3, r2
    addx #0, r0h
    add.b r2l, r1h
    addx r2h, r0l
    addx #0, r0h
    rts

.section .text.multiply32
rt_multiply32:
    push r4
    mov.w r0, r0
    beq 1f
    mov.b r0h, r4l
    mulxu r3l, r4
    mov.b r0l, r4h
    mulxu r3l, r0
    add.b r4l, r0h
    mov.b r4h, r4l
    mulxu r3h, r4
    add.b r4l, r0h
1:  mov.w r2, r4
    beq 2f
    mulxu r1l, r4
    add.w r4, r0
    mov.b r2h, r4l
    mulxu r1l, r4
    add.b r4l, r0h
    mulxu r1h, r2
    add.b r2l, r0h
2:  mov.w r0, r4
    mov.w r3, r0
    bsr rt_multiply_wide_unsigned
    add.w r4, r0
    pop r4
    rts

.section .text.multiply32_checked
rt_multiply32_checked:
    mov.w r0, r0
    bne 1f
    mov.w r2, r2
    bne 1f
    mov.w r3, r0
    bsr rt_multiply_wide_unsigned
    bld #7, r0h
    rts
1:  push r4
    push r5
    mov.b r2h, r5h
    bpl 2f
    bsr negate_second
2:  xor r0h, r5h
    mov.w r0, r0
    bpl 3f
    bsr negate_first
3:  mov.w r2, r2                    ; Of the two magnitudes, one must be a word. It goes to r3.
    beq 4f
    mov.w r0, r0
    bne 6f
    mov.w r2, r0
    mov.w r1, r2
    mov.w r3, r1
    mov.w r2, r3
4:  mov.w r0, r4
    beq 5f
    push r1
    push r3
    mov.w r3, r1
    bsr rt_multiply_wide_unsigned
    mov.w r1, r4
    pop r3
    pop r1
    mov.w r0, r0
    bne 6f
5:  mov.w r3, r0
    bsr rt_multiply_wide_unsigned
    add.w r4, r0
    mov.b r5h, r2h
    pop r5
    pop r4
    bcc apply_sign
    rts
6:  pop r5
    pop r4
    orc #CARRY, ccr
    rts

; Gives the magnitude in r0:r1 the sign of r2h, and checks.
.section .text.apply_sign
apply_sign:
    mov.b r2h, r2h
    bmi 1f
    bld #7, r0h
    rts
1:  bsr negate_first
    bor #7, r0h
    xorc #CARRY, ccr
    rts

; These two set C if the number is 0.
.section .text.negate_first
negate_first:
    not r0h
    not r0l
    not r1h
    not r1l
    add.b #1, r1l
    addx #0, r1h
    addx #0, r0l
    addx #0, r0h
    rts

.section .text.negate_second
negate_second:
    not r2h
    not r2l
    not r3h
    not r3l
    add.b #1, r3l
    addx #0, r3h
    addx #0, r2l
    addx #0, r2h
    rts

; The count is an unsigned word. A left shift wraps, and checks.
.section .text.shift_left16
rt_shift_left16:
    mov.w #16, r2
    cmp.w r2, r1
    bls 2f
    mov.w r2, r1
    bra 2f
1:  add.w r0, r0
    bvc 2f
    mov.b #1, r2h
2:  dec r1l
    bpl 1b
    shlr r2h
    rts

.section .text.shift_left32
rt_shift_left32:
    mov.w #32, r3
    cmp.w r3, r2
    bls 2f
    mov.w r3, r2
    bra 2f
1:  add.w r1, r1
    addx r0l, r0l
    addx r0h, r0h
    bvc 2f
    mov.b #1, r3h
2:  dec r2l
    bpl 1b
    shlr r3h
    rts

.section .text.shift_right16
rt_shift_right16:
    mov.w #15, r2
    cmp.w r2, r1
    bls 2f
    mov.w r2, r1
    bra 2f
1:  shar r0h
    rotxr r0l
2:  dec r1l
    bpl 1b
    rts

.section .text.shift_right32
rt_shift_right32:
    mov.w #31, r3
    cmp.w r3, r2
    bls 2f
    mov.w r3, r2
    bra 2f
1:  mov.b r1h, r1l
    mov.b r0l, r1h
    mov.b r0h, r0l
    shll r0h
    subx r0h, r0h
2:  add.b #-8, r2l
    bcs 1b
    add.b #8, r2l
    beq 4f
3:  shar r0h
    rotxr r0l
    rotxr r1h
    rotxr r1l
    dec r2l
    bne 3b
4:  rts
