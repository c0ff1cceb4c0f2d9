; The speaker. Sounds wait in a ring, and what does not fit it is lost.

.equ QUEUE_BYTES, 64
.equ LOWEST_HERTZ, 31
.equ HIGHEST_HERTZ, 20000

.section .bss.sound_queue
sound_queue: .space QUEUE_BYTES     ; Each entry is r0 and r1, as `queue_sound` takes them.

.section .eight.sound
queue_in: .space 1
queue_out: .space 1
note_time: .space 2                 ; Milliseconds that are left of it.

.section .eight.sweep
sweep_step: .space 2
sweep_notes: .space 1               ; How many are still to come.
sweep_ticks: .space 1

; r0: hertz. r1: the length, in 10 ms.
.section .text.sound
rt_tone:
    mov.b #0, r1h
; With r1h above 0, r0 is the address of a sweep.
queue_sound:
    mov.b #0, r2h
    mov.b @queue_in:8, r2l
    mov.w r0, @(sound_queue, r2)
    mov.w r1, @(sound_queue+2, r2)
    add.b #4, r2l
    and #QUEUE_BYTES - 1, r2l
    mov.b @queue_out:8, r2h
    cmp.b r2h, r2l
    beq 1f
    mov.b r2l, @queue_in:8
1:  rts

silence:
    sub.w r0, r0
    mov.w r0, @queue_in
    mov.w r0, @note_time
    mov.b r0l, @TONE_CONTROL:8
.ifdef sweep_notes
    mov.b r0l, @sweep_notes:8
.endif
1:  rts

play_sound:
    mov.w @note_time, r0
    beq 2f
    subs #1, r0
    mov.w r0, @note_time
    bne 1b
    mov.b r0l, @TONE_CONTROL:8
.ifdef sweep_notes
    mov.w @sweep_notes, r1
    dec r1h
    bmi 2f
    mov.w @NOTE_HERTZ, r0
    mov.w @sweep_step, r2
    add.w r2, r0
    bra sweep_on
.endif
2:  mov.w @queue_in, r2
    cmp.b r2h, r2l
    beq 1b
    mov.b #0, r2h
    mov.w @(sound_queue, r2), r0
    mov.w @(sound_queue+2, r2), r1
    add.b #4, r2l
    and #QUEUE_BYTES - 1, r2l
    mov.b r2l, @queue_out:8
    mov.w r0, @NOTE_HERTZ
    mov.w r1, @NOTE_SOUND
.ifdef sweep_notes
    mov.b r1h, r1h
    beq start_note
    mov.w r0, r2
    mov.w @r2+, r0
    mov.w @r2+, r1
    mov.w r1, @sweep_step
    mov.w @r2, r1
sweep_on:
    mov.w r0, @NOTE_HERTZ
    mov.w r1, @sweep_notes
.endif

; r0: hertz; one out of range is a rest. r1l: the length.
start_note:
    mov.b #10, r1h
    mulxu r1h, r1
    mov.w r1, @note_time
    beq 4f
    mov.w r0, r2
    mov.w #LOWEST_HERTZ, r1
    sub.w r1, r0
    mov.w #HIGHEST_HERTZ - LOWEST_HERTZ, r1
    cmp.w r1, r0
    bhi 4f
    mov.w #2000000 >> 16, r0        ; r1 becomes the counts of the fastest clock in a whole wave.
    mov.w #2000000 & 0xffff, r1
    bsr rt_divide_by_word
    mov.w #tone_clocks, r2
1:  shlr r1h
    rotxr r1l
    mov.b @r2+, r0l
    beq 1b
    mov.b r1h, r1h
    bne 1b
    addx #-1, r1l                   ; The last bit that was shifted out rounds it.
    mov.b r1l, @TONE_COMPARE:8
    mov.b r1h, @TONE_COUNT:8
    shlr r0l
    bst #TONE_CLOCK, @CLOCK_CHOICE:8
    mov.b r0l, @TONE_CONTROL:8
4:  rts

tone_clocks:                        ; For the dividers 8, 16, ... 1024: the timer's control byte and TONE_CLOCK,
    .byte 0x09 << 1, 0, (0x0a << 1) | 1, 0x0a << 1  ; or 0 if it has no such divider.
    .byte 0, (0x0b << 1) | 1, 0, 0x0b << 1

.irp number, 0, 1, 2, 3, 4, 5
.section .text.sound_\number
.global sweep_notes
rt_sound_\number:
    mov.w #sweep_\number, r0
    mov.b #\number + 1, r1h
    bra queue_sound
.endr

; The built-in sounds: the first note's hertz and the step, how many notes follow it, and the length of each.
.section .text.click
sweep_0: .word 1000, 0
    .byte 0, 10
.section .text.two_beeps
sweep_1: .word 1000, 0x8000         ; Every second note is out of range.
    .byte 3, 10
.section .text.sweep_down
sweep_2: .word 2000, -100
    .byte 15, 5
.section .text.sweep_up
sweep_3: .word 500, 100
    .byte 15, 5
.section .text.buzz
sweep_4: .word 100, 0
    .byte 0, 60
.section .text.quick_sweep_up
sweep_5: .word 500, 200
    .byte 7, 5
