; IEEE single precision, rounded to the nearest and then to even. C is set if the result is not finite, or is no
; 32-bit integer where one is asked for. + - * / pass on an operand that is not finite; the rest take none.
;
; Unpacked, the first number has its mantissa at the top of r0:r1, its biased exponent in r4 and its sign in
; r6h. The second has r2:r3, r5 and r6l. The mantissa's lowest bit is set if anything was lost below it.

.equ BIAS, 127
.equ ZERO_EXPONENT, -1000
.equ INFINITY, 0x7f80

.section .text.float_add
rt_float_subtract:
    xor #0x80, r2h
rt_float_add:
    push r4
    push r5
    push r6
    bsr unpack_both
    cmp.w r4, r5                    ; The second must be the larger.
    bgt 2f
    blt 1f
    cmp.w r0, r2
    bhi 2f
    bcs 1f
    cmp.w r1, r3
    bcc 2f
1:  bsr swap_floats
2:  sub.w r4, r5
    add.w r5, r4
    bsr shift_mantissa
    xor r6l, r6h
    bmi 3f
    mov.b r6l, r6h
    add.w r3, r1
    addx r2l, r0l
    addx r2h, r0h
    bcc pack
    mov.w #1, r5
    add.w r5, r4
    bsr shift_mantissa
    or #0x80, r0h
    bra pack
3:  sub.w r1, r3
    subx r0l, r2l
    subx r0h, r2h
    mov.b r6l, r6h
    mov.w r2, r0
    mov.w r3, r1
    bne pack
    mov.w r0, r0
    bne pack
    mov.b #0, r6h                   ; x - x is +0.
    bra pack

; A row for each byte of the first mantissa, from the lowest: r3l, r6l, r6h. r4l gathers what falls off.
.section .text.float_multiply
rt_float_multiply:
    push r4
    push r5
    push r6
    bsr unpack_both
    add.w r5, r4
    mov.w #BIAS - 1, r5
    sub.w r5, r4
    xor r6l, r6h
    push r4
    push r6
    mov.w r0, r6
    mov.b r1h, r3l
    sub.w r0, r0
    sub.w r1, r1
    mov.w #0x0300, r4
1:  or r1l, r4l
    mov.b r1h, r1l
    mov.b r0l, r1h
    mov.b r0h, r0l
    mov.b #0, r0h
    mov.b r3h, r5l
    mulxu r3l, r5
    add.w r5, r1
    addx #0, r0l
    addx #0, r0h
    mov.b r2l, r5l
    mulxu r3l, r5
    add.b r5l, r1h
    addx r5h, r0l
    addx #0, r0h
    mov.b r2h, r5l
    mulxu r3l, r5
    add.w r5, r0
    mov.b r6l, r3l
    mov.b r6h, r6l
    dec r4h
    bne 1b
    mov.w r4, r2
    sub.w r3, r3
    pop r6
    bra pack_with_remainder

; A bit at a time. r2:r3 is the remainder, and r4:r5 the divisor.
.section .text.float_divide
rt_float_divide:
    push r4
    push r5
    push r6
    bsr unpack_both
    xor r6l, r6h
    sub.w r4, r5
    mov.w #BIAS + 5, r4
    add.w r4, r5
    mov.w r0, r4
    beq pack_infinity
    push r5
    mov.w r1, r5
    sub.w r0, r0
    sub.w r1, r1
    mov.b #26, r6l
    bra 2f
1:  add.w r3, r3
    addx r2l, r2l
    addx r2h, r2h
    bcs 3f
2:  cmp.w r4, r2
    bcs 4f
    bne 3f
    cmp.w r5, r3
    bcs 4f
3:  sub.w r5, r3
    subx r4l, r2l
    subx r4h, r2h
    inc r1l
4:  add.w r1, r1
    addx r0l, r0l
    addx r0h, r0h
    dec r6l
    bne 1b
    bra pack_with_remainder

; The flags are those of a signed `cmp second, first`.
.section .text.float_compare
rt_float_compare:
    mov.w r0, r0
    bpl 1f
    and #0x7f, r0h
    bsr negate_first
1:  mov.w r2, r2
    bpl 2f
    and #0x7f, r2h
    bsr negate_second
2:  cmp.w r2, r0
    bne 3f
    xor #0x80, r1h
    xor #0x80, r3h
    cmp.w r3, r1
3:  rts

.section .text.float_from_int
rt_float_from_int:
    push r4
    push r5
    push r6
    mov.w #BIAS + 31, r4
    mov.b r0h, r6h
    bpl pack
    bsr negate_first
    bra pack

.section .text.float_to_int
rt_float_to_int:
    push r4
    push r5
    push r6
    bsr unpack
    mov.w #BIAS + 23, r5
    sub.w r4, r5
    bmi 1f
    bsr shift_mantissa
    mov.b r1h, r1l
    mov.b r0l, r1h
    mov.b r0h, r0l
    mov.b #0, r0h
    bra 2f
1:  mov.b #0, r5h
    add.b #8, r5l
    ble 3f
    bsr shift_mantissa
2:  mov.b r6h, r2h
    bsr apply_sign
    bra restore
3:  bne 4f                          ; Of the numbers from 2 ** 31 up, only that one can fit.
    mov.w r1, r1
    bne 4f
    mov.w #0x8000, r2
    cmp.w r2, r0
    bne 4f
    mov.b r6h, r6h
    bmi 2b
4:  orc #CARRY, ccr
    bra restore

; It leaves the two swapped. If either is not finite, it ends its caller's operation.
.section .text.unpack_both
unpack_both:
    mov.w r0, r4
    add.w r4, r4
    inc r4h
    beq 1f
    mov.w r2, r4
    add.w r4, r4
    inc r4h
    beq 1f
    bsr unpack
    bsr swap_floats
    bra unpack
1:  adds #2, sp
    bra pack_infinity

swap_floats:
    push r0
    mov.w r1, r0
    mov.w r3, r1
    mov.w r0, r3
    mov.w r4, r0
    mov.w r5, r4
    mov.w r0, r5
    mov.w r6, r0
    mov.b r0h, r6l
    mov.b r0l, r6h
    mov.w r2, r0
    pop r2
    rts

.section .text.unpack
unpack:
    mov.b r0h, r6h
    mov.w r0, r4
    mov.b r0l, r0h
    mov.b r1h, r0l
    mov.b r1l, r1h
    mov.b #0, r1l
    add.w r4, r4
    mov.b r4h, r4l
    beq 1f
    mov.b #0, r4h
    or #0x80, r0h
    rts
1:  mov.w #1, r4
    bra normalise

.section .text.normalise
normalise:
    mov.b r0h, r0h
    bmi 3f
    bne 2f
    mov.w r0, r0
    bne 1f
    mov.w r1, r1
    beq 4f
1:  mov.b r0l, r0h
    mov.b r1h, r0l
    mov.b r1l, r1h
    mov.b #0, r1l
    add.b #-8, r4l
    addx #-1, r4h
    bra normalise
2:  subs #1, r4
    add.w r1, r1
    addx r0l, r0l
    addx r0h, r0h
    bpl 2b
3:  rts
4:  mov.w #ZERO_EXPONENT, r4
    rts

; Shifts r0:r1 right by r5, which it destroys.
.section .text.shift_mantissa
shift_mantissa:
    mov.b r5h, r5h
    bne 1f
    cmp.b #32, r5l
    bls 3f
1:  mov.b #32, r5l
2:  neg r1l
    bor #0, r1h
    mov.b r1h, r1l
    bst #0, r1l
    mov.b r0l, r1h
    mov.b r0h, r0l
    mov.b #0, r0h
3:  add.b #-8, r5l
    bcs 2b
    add.b #8, r5l
    beq 5f
4:  shlr r0h
    rotxr r0l
    rotxr r1h
    rotxr r1l
    bor #0, r1l
    bst #0, r1l
    dec r5l
    bne 4b
5:  rts

; The exponent is on the stack, and r2:r3 is 0 if the result is exact.
.section .text.pack_with_remainder
pack_with_remainder:
    pop r4
    or r2h, r2l
    or r3h, r2l
    or r3l, r2l
    beq pack
    or #1, r1l
    bra pack

; The mantissa's top bit is added into the exponent's field, so a rounding that carries comes out right.
.section .text.pack
pack:
    bsr normalise
    subs #1, r4
    sub.w r5, r5
    sub.w r4, r5
    ble 1f
    bsr shift_mantissa
    sub.w r4, r4
1:  mov.w #254, r5
    cmp.w r5, r4
    bcc pack_infinity
    mov.b #0, r5l
    shlr r4l
    rotxr r5l
    bld #0, r1h
    addx #0x7f, r1l
    mov.b r1h, r1l
    mov.b r0l, r1h
    mov.b r0h, r0l
    mov.b r4l, r0h
    addx #0, r1l
    addx #0, r1h
    addx r5l, r0l
    addx #0, r0h
    bra 2f
pack_infinity:
    mov.w #INFINITY, r0
    sub.w r1, r1
2:  mov.w #INFINITY - 1, r5
    cmp.w r0, r5
    and #0x80, r6h
    or r6h, r0h
    bra restore

.section .text.restore
restore:
    pop r6
    pop r5
    pop r4
    rts
