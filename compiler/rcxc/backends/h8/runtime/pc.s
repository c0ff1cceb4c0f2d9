; What the brick tells a PC while no program runs. Every request is safe to repeat, so none is toggled.

.equ REPLY_TICKS, 10                ; About as long as the ROM takes, which towers are known to bear.

; r1l: the opcode, without its toggle bit.
.section .text.answer_pc
answer_pc:
    mov.b @STATE:8, r0l
    cmp.b #RUNNING, r0l
    beq 1f
    mov.b #0, r3l
    cmp.b #PING, r1l
    beq reply
    mov.b @packet+2:8, r2h
    mov.b @packet+1:8, r2l
    mov.b @packet+3:8, r3l
    mov.b @packet+4:8, r3h
    cmp.b #UPLOAD_DATALOG, r1l
    beq read_memory
    mov.w #KEY_0, r0
    cmp.w r0, r2
    bne 1f
    mov.w #KEY_1, r0
    cmp.w r0, r3
    bne 1f
    mov.b @packet+5:8, r0l
    cmp.b #KEY_2, r0l
    bne 1f
    mov.w #versions, r2
    mov.b #8, r3l
    cmp.b #VERSIONS, r1l
    beq reply
    cmp.b #DELETE_FIRMWARE, r1l
    bne 1f
    bset #TO_LOADER, @leaving:8     ; The ROM answers when the PC asks again.
    bra shut_down
1:  rts

read_memory:
    dec r3l
    and #LONGEST_READ - 1, r3l
    inc r3l
; r2: the data. r3l: how many bytes.
reply:
    bset #SHORT_RANGE, @PORT4:8
    mov.b @packet:8, r0l
    not r0l
    bsr make_frame
    mov.b #SENDING + REPLY_TICKS, r0l
    mov.b r0l, @LAMP:8
    bra stay_awake

versions:
    .word 3, 1, VERSION_MARK_0, VERSION_MARK_1
