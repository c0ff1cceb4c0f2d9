; Stopwatches. A watch is four bytes, which hold the clock as it was at the restart.

; Gives r2:r3. It keeps r0.
.section .text.read_clock
read_clock:
    mov.w @clock, r2
    mov.w @clock+2, r3
    mov.w @clock, r1
    cmp.w r1, r2
    bne read_clock                  ; A tick has carried into the high word meanwhile.
    rts

; r0: the watch, in all of these.
.section .text.restart
rt_restart:
    bsr read_clock
    mov.w r2, @r0
    mov.w r3, @(2, r0)
    rts

.section .text.time_since
time_since:
    bsr read_clock
    mov.w @(2, r0), r1
    mov.w @r0, r0
    sub.w r1, r3
    subx r0l, r2l
    subx r0h, r2h
    mov.w r3, r1
    mov.w r2, r0
    rts

.section .text.elapsed
rt_elapsed:
    bsr time_since
    bpl 1f
    mov.w #0x7fff, r0
    mov.w #0xffff, r1
1:  rts

.section .text.elapsed_seconds
rt_elapsed_seconds:
    bsr time_since
    mov.w #1000, r2
    bra rt_divide_by_word

.section .text.ticks
rt_ticks:
    bsr read_clock
    mov.w r2, r0
    mov.w r3, r1
    mov.w #10, r2
    bsr rt_divide_by_word
    mov.w r1, r0
    and #0x7f, r0h
    rts
