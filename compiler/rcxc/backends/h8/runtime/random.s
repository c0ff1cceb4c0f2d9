; Random numbers, from Marsaglia's 32-bit xorshift with the shifts 8, 9 and 23.

.equ STIRS, 12                      ; Seeds that are alike give draws that are not.

; r0: the highest. Gives 0 up to that.
.section .text.random
rt_random:
    adds #1, r0
    push r0
    bsr next_random
    pop r2
    bsr rt_divide_by_word
    mov.w r3, r0
    rts

; Bricks differ in what their RAM holds, in their batteries and in how long they have been on.
shake_dice:
    mov.w @RANDOM_STATE, r0
    mov.w @BATTERY, r2
    add.w r2, r0
    mov.w @RANDOM_STATE+2, r1
    mov.w @clock+2, r2
    add.w r2, r1
    bra rt_seed

.section .text.seed
rt_seed:
    xor #0x9e, r0h
    mov.w r1, r1
    bne 1f
    mov.w r0, r0
    bne 1f
    not r1h                         ; The generator would stay at 0.
1:  mov.b #STIRS, r3h
2:  bsr xorshift
    dec r3h
    bne 2b
    rts

next_random:
    mov.w @RANDOM_STATE, r0
    mov.w @RANDOM_STATE+2, r1
; It keeps r3h.
xorshift:
    xor r0l, r0h
    xor r1h, r0l
    xor r1l, r1h
    mov.w r0, r2
    mov.b r1h, r3l
    shlr r2h
    rotxr r2l
    rotxr r3l
    xor r2h, r0l
    xor r2l, r1h
    xor r3l, r1l
    mov.w r1, r2
    shlr r2h
    rotxr r2l
    mov.b #0, r2h
    rotxr r2h
    xor r2l, r0h
    xor r2h, r0l
    mov.w r0, @RANDOM_STATE
    mov.w r1, @RANDOM_STATE+2
    rts
