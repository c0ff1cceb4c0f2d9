; The display. A program only leaves news for it, and the tick draws what has changed.

.equ NO_NUMBER, 0x8000
.equ LARGEST_SHOWN, 9999
.equ PICTURE_BYTES, 10              ; A command and nine bytes.

.section .eight.display
is_stale: .space 1
figure: .space 1
is_battery_low: .space 1

.section .bss.picture
picture: .space PICTURE_BYTES

.section .text.display
show_low_battery:
    mov.b @is_battery_low:8, r1l
    bne 1f
    inc r1l
    mov.b r1l, @is_battery_low:8
    mov.b r1l, @is_stale:8
1:  rts

refresh_display:
.ifdef show_tagged
    bsr take_news
.endif
    mov.b @is_stale:8, r0l
    beq 1b
    mov.w #picture + PICTURE_BYTES, r2
    sub.w r0, r0
    mov.b r0l, @is_stale:8
    mov.w r0, @-r2
    mov.w r0, @-r2
    mov.b @is_battery_low:8, r0l
    or #0xa0, r0l                   ; With the next word, a P for Python in the place of the program's digit.
    mov.w r0, @-r2
    mov.w #0x3020, r1
    mov.w r1, @-r2
    mov.b @figure:8, r0l
    mov.w r0, @-r2
.ifdef show_tagged
    bsr draw_number
.ifdef rt_show_text
    bsr draw_text
.endif
    mov.w #picture, r2
.endif
    mov.b #PICTURE_BYTES, r3l

; r2: a message for the controller, r3l: its length. A bit takes 78 states, and must take no less.
send_to_display:
    bset #LCD_DATA, @PORT6:8
    bset #LCD_CLOCK, @PORT6:8
    bclr #LCD_DATA, @PORT6:8
    bclr #LCD_CLOCK, @PORT6:8
    mov.b #0x7c, r0l
1:  mov.b #8, r0h
2:  shll r0l
    bst #LCD_DATA, @PORT6:8
    bset #LCD_CLOCK, @PORT6:8
    dec r0h
    bclr #LCD_CLOCK, @PORT6:8
    bne 2b
    mov.b #PORT6_USED & ~(1 << LCD_DATA), r0l   ; The ninth clock is the controller's.
    mov.b r0l, @PORT6_OUTPUTS:8
    bset #LCD_CLOCK, @PORT6:8
    mov.b #PORT6_USED, r0l
    bclr #LCD_CLOCK, @PORT6:8
    mov.b r0l, @PORT6_OUTPUTS:8
    mov.b @r2+, r0l
    dec r3l
    bpl 1b
    bclr #LCD_DATA, @PORT6:8
    bset #LCD_CLOCK, @PORT6:8
    bset #LCD_DATA, @PORT6:8
    rts

.section .bss.text
rt_text: .space PICTURE_BYTES       ; Laid out as `picture` is.

.section .eight.text
is_text: .space 1

; A text needs the place of the P too.
.section .text.draw_text
draw_text:
    mov.b @is_text:8, r0l
    beq 2f
    mov.w #picture + PICTURE_BYTES, r2
    mov.w #rt_text + PICTURE_BYTES, r3
    mov.b #(PICTURE_BYTES / 2) - 1, r1l
1:  subs #2, r3
    mov.w @r3, r0
    mov.w r0, @-r2
    dec r1l
    bne 1b
    mov.b @rt_text+1, r0l
    mov.b @figure:8, r0h
    or r0h, r0l
    mov.b r0l, @picture+1
    mov.b @picture+5, r0l
    mov.b @is_battery_low:8, r0h
    or r0h, r0l
    mov.b r0l, @picture+5
2:  rts

.section .eight.number
drawn_number: .space 2
number_rounds: .space 1             ; Until the last number of a program goes.

.section .eight.decimals
decimals: .space 1                  ; Times 16.

.section .text.number
expire_number:
    mov.b @number_rounds:8, r0l
    beq 1f
    dec r0l
    mov.b r0l, @number_rounds:8
    beq rt_clear_display
1:  rts

take_news:
    mov.b @NEWS:8, r2l
    beq 3f
    mov.b #0, r2h
    mov.b r2h, @NEWS:8
.ifdef rt_show_text
    mov.b @is_text:8, r0l
    mov.b r2l, r0h
    and #TEXT, r0h
    mov.b r0h, @is_text:8
    xor r0h, r2l
    or r0h, r0l
    beq 7f
    bset #0, @is_stale:8            ; A text comes or goes.
7:
.endif
    mov.w #NO_NUMBER, r1
    cmp.b #BLANK, r2l
    beq 2f
    mov.w @NUMBER, r0
    mov.w @NUMBER+2, r1
.ifdef rt_show_decimals
    and #0xf0, r2l
    mov.b @decimals:8, r2h
    mov.b r2l, @decimals:8
    cmp.b r2h, r2l
    beq 1f
    bset #0, @is_stale:8
1:
.endif
    mov.w #LARGEST_SHOWN, r2
    mov.w r0, r0
    bmi 4f
    bne 5f
    cmp.w r2, r1
    bls 2f
    bra 5f
4:  mov.w #-LARGEST_SHOWN, r2
    adds #1, r0
    mov.w r0, r0
    bne 5f
    cmp.w r2, r1
    bcc 2f
5:  mov.w r2, r1
2:  mov.w @drawn_number, r0
    mov.w r1, @drawn_number
    cmp.w r0, r1
    beq 3f
    bset #0, @is_stale:8
3:  rts

draw_number:
    mov.w @drawn_number, r1
    bpl 1f
    mov.w r1, r0
    sub.w r1, r1
    sub.w r0, r1
    bvs 3b                          ; Only NO_NUMBER has no opposite.
    mov.b #0x40, r0l                ; The minus sign.
    mov.b r0l, @picture+8
1:  push r4
    mov.w #segments, r4
.ifdef rt_show_decimals
    push r5                         ; r5l counts the decimals down, and r5h is the point that is still to come.
    mov.b @decimals:8, r5l
    mov.b r5l, r5h
    beq 2f
    mov.b #0x80, r5h
.endif
2:  sub.w r0, r0
    mov.w #10, r2
    bsr rt_divide_by_word
    mov.b @(digit_shapes, r3), r0l
.ifdef rt_show_decimals
    add.b #-16, r5l
    bpl 6f
    or r5h, r0l
    mov.b #0, r5h
6:
.endif
    bsr draw_shape
    mov.w r1, r1
    bne 2b
.ifdef rt_show_decimals
    mov.b r5l, r5l
    bpl 2b
    pop r5
.endif
    pop r4
    rts

; r0l: the segments to light. r4: a row of `segments`, and afterwards the next. It keeps r1.
draw_shape:
    mov.b #8, r0h
    mov.b #0, r2h
1:  mov.b @r4+, r3l
    shlr r0l
    bcc 2f
    mov.b r3l, r2l
    shlr r2l
    shlr r2l
    shlr r2l
    shlr r2l
    mov.b @(picture+1, r2), r3h
    bset r3l, r3h
    mov.b r3h, @(picture+1, r2)
2:  dec r0h
    bne 1b
    rts

; A row for each place, from the right: clockwise from the top, the middle, and the point that follows.
; Each has a byte's number and a bit's. The last place has no point, and takes the minus sign.
segments:
    .byte 0x04, 0x41, 0x43, 0x07, 0x57, 0x55, 0x05, 0x76
    .byte 0x10, 0x51, 0x53, 0x13, 0x67, 0x65, 0x11, 0x56
    .byte 0x30, 0x81, 0x83, 0x33, 0x87, 0x85, 0x31, 0x66
    .byte 0x34, 0x71, 0x73, 0x37, 0x77, 0x75, 0x35, 0x86
digit_shapes:
    .byte 0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f
