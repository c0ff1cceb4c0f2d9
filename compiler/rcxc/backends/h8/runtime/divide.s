; Division as in Python: the quotient is rounded down, and the modulo has the divisor's sign. They replace
; the two operands. C is set only for the lowest number divided by -1.
;
; For a < 0 < b, a // b is ~(~a // b), and a % b is b + ~(~a % b). For b < 0, both operands are negated first,
; and the modulo afterwards.

.section .text.divide16
rt_divide16:
    mov.w r1, r1
    bmi 2f
    mov.w r0, r0
    bpl rt_divide16_unsigned
1:  push r1
    not r0h
    not r0l
    bsr rt_divide16_unsigned
    not r0h
    not r0l
    not r1h
    not r1l
    pop r2
    add.w r2, r1
    cmp.b r0l, r0l                  ; This clears C.
    rts
2:  bsr 4f
    mov.w r0, r2
    sub.w r0, r0
    sub.w r2, r0
    blt 3f
    bsr rt_divide16_unsigned
    bld #7, r0h
    bra 4f
3:  bsr 1b
4:  not r1h                         ; Negates r1, and keeps C.
    not r1l
    adds #1, r1
    rts

.section .text.divide16_unsigned
rt_divide16_unsigned:
    mov.b r1h, r2h
    bne 1f
    mov.b r0h, r2l
    divxu r1l, r2
    mov.b r2l, r0h
    mov.b r0l, r2l
    divxu r1l, r2
    mov.b r2l, r0l
    mov.b r2h, r1l
    cmp.b r0l, r0l
    rts
; The quotient is a byte. Halving both until the divisor is one too gives a guess that is a little low.
1:  mov.w r0, r2
    mov.w r1, r3
2:  shlr r2h
    rotxr r2l
    shlr r3h
    rotxr r3l
    mov.b r3h, r3h
    bne 2b
    inc r3l
    beq 3f
    divxu r3l, r2
    mov.b r2l, r2h
3:  mov.b r2h, r2l
    mov.b r1h, r3l
    mulxu r2h, r3
    sub.b r3l, r0h
    mov.b r1l, r3l
    mulxu r2h, r3
    sub.w r3, r0
    dec r2l
4:  inc r2l
    sub.w r1, r0
    bcc 4b
    add.w r0, r1
    sub.w r0, r0
    mov.b r2l, r0l
    rts

.section .text.divide32
rt_divide32:
    mov.w r2, r2
    bmi 2f
    mov.w r0, r0
    bpl rt_divide32_unsigned
1:  push r2
    push r3
    bsr 4f
    bsr rt_divide32_unsigned
    not r2h
    not r2l
    not r3h
    not r3l
    push r0
    mov.w @(2, sp), r0
    add.w r0, r3
    mov.w @(4, sp), r0
    addx r0l, r2l
    addx r0h, r2h
    pop r0
    adds #2, sp
    adds #2, sp
    cmp.b r0l, r0l
4:  not r0h
    not r0l
    not r1h
    not r1l
    rts
2:  bsr negate_second
    mov.w r0, r0
    bmi 3f
    bsr negate_first
    bcs 7f
    bsr 1b
    bsr negate_second
    cmp.b r0l, r0l
    rts
3:  bsr negate_first
7:  bsr rt_divide32_unsigned
    bsr negate_second
    bld #7, r0h
    rts

.section .text.divide32_unsigned
rt_divide32_unsigned:
    mov.w r2, r2
    bne 1f
    mov.w r3, r2
    bsr rt_divide_by_word
    sub.w r2, r2
    rts
1:  push r4                         ; The quotient is a word. r4:r5 is the remainder so far.
    push r5
    sub.w r4, r4
    mov.w r0, r5
    mov.w #16, r0
2:  add.w r1, r1
    addx r5l, r5l
    addx r5h, r5h
    addx r4l, r4l
    addx r4h, r4h
    cmp.w r2, r4
    bcs 4f
    bne 3f
    cmp.w r3, r5
    bcs 4f
3:  sub.w r3, r5
    subx r2l, r4l
    subx r2h, r4h
    inc r1l
4:  dec r0l
    bne 2b
    mov.w r4, r2
    mov.w r5, r3
    pop r5
    pop r4
    cmp.b r0l, r0l
    rts

; Unsigned r0:r1 by r2, which it keeps. The remainder is in r3.
.section .text.divide_by_word
rt_divide_by_word:
    mov.b r2h, r3h
    bne 1f
.irp byte, r0h, r0l, r1h, r1l
    mov.b \byte, r3l
    divxu r2l, r3
    mov.b r3l, \byte
.endr
    mov.b r3h, r3l
    mov.b #0, r3h
    rts
1:  mov.w r0, r3
    cmp.w r2, r0
    bcs 2f
    push r1
    mov.w r0, r1
    sub.w r3, r3
    bsr 2f
    mov.w r1, r0
    pop r1
    push r0
    bsr 2f
    pop r0
    rts
2:  mov.w #16, r0                   ; r3:r1 by r2, where the quotient is a word.
3:  add.w r1, r1
    addx r3l, r3l
    addx r3h, r3h
    bcs 4f
    cmp.w r2, r3
    bcs 5f
4:  sub.w r2, r3
    inc r1l
5:  dec r0l
    bne 3b
    rts
