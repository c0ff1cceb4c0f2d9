; Infrared packets, in and out. A byte takes more than four ticks, so the tick looks after the serial port.
;
; LAMP is 0 when a packet may be sent. It counts down to that after a packet, and to SENDING before a reply.

.equ REST_TICKS, 4                  ; Unbroken sending at long range can burn out the emitters.
.equ PACKET_GAP, 30                 ; Milliseconds of silence after which an unfinished packet is forgotten.
.equ HEARD_OPCODE, 0x05
.equ HEARD_BYTES, 5
.equ REMOTE_ROUNDS, 5               ; Of the chores. Then a silent remote control's keys count as released.
.equ ALERT_SAMPLES_4, 0x08

.section .bss.frame
frame: .space 4 + (2 * (LONGEST_READ + 2))

.section .eight.packet
last_byte_time: .space 2
bytes_in: .space 1                  ; Complements included.
packet: .space 7                    ; The opcode, up to five bytes from an even address, and the sum.

.section .text.infrared
serve_infrared:
    mov.b @SERIAL_STATUS:8, r1l
    mov.b r1l, r0l
    and #(1 << SERIAL_RECEIVED) | SERIAL_ERRORS, r0l
    beq 1f
    mov.b @SERIAL_IN:8, r0h
    mov.b #1 << SERIAL_EMPTY, r1h   ; This clears the flags that were read.
    mov.b r1h, @SERIAL_STATUS:8
    mov.b @LAMP:8, r1h
    bpl receive                     ; Otherwise it is the brick's own echo.
1:  mov.b @LAMP:8, r1h
    beq 3f
    cmp.b #SENDING, r1h
    beq transmit
    dec r1h
2:  mov.b r1h, @LAMP:8
3:  rts

transmit:
    btst #SERIAL_EMPTY, r1l
    beq 3b
    mov.w @FRAME_NEXT, r2
    mov.w @FRAME_END, r3
    cmp.w r2, r3
    bne 4f
    mov.b #REST_TICKS, r1h
    btst #SERIAL_ENDED, r1l
    bne 2b
    rts
4:  mov.b @r2+, r0l
    mov.w r2, @FRAME_NEXT
    mov.b r0l, @SERIAL_OUT:8
    bclr #SERIAL_EMPTY, @SERIAL_STATUS:8
    rts

; r0h: a byte. r0l: its flags.
receive:
    mov.w @last_byte_time, r3
    mov.w @clock+2, r1
    mov.w r1, @last_byte_time
    cmp.b #1 << SERIAL_RECEIVED, r0l
    bne forget_packet
    sub.w r3, r1
    mov.w #PACKET_GAP, r2
    cmp.w r2, r1
    mov.b @bytes_in:8, r2l
    bcc 1f
    bne 2f
1:  mov.b #0, r2l                   ; An opcode is due, and the header's bytes are none.
    cmp.b #0x55, r0h
    beq forget_packet
    mov.b r0h, r1l
    inc r1l
    shlr r1l
    beq forget_packet
2:  mov.b r2l, r3l
    inc r3l
    mov.b r3l, @bytes_in:8
    shlr r2l
    bcs 3f
    mov.b r0h, @(packet, r2)
.ifdef alert
    bsr is_sum
    bne 5f
    mov.b #ALERT_SAMPLES_4, r0l
    mov.b r0l, @alert:8
.endif
    rts
3:  mov.b @(packet, r2), r0l
    not r0h
    cmp.b r0h, r0l
    bne forget_packet
    bsr is_sum
    bne 5f
4:  mov.b @(packet-1, r2), r1l
    sub.b r1l, r0l
    dec r2l
    bne 4b
    mov.b r2l, @bytes_in:8
    mov.b r0l, r0l
    beq take_packet
forget_packet:
    mov.b #0, r0l
    mov.b r0l, @bytes_in:8
5:  rts

; Sets Z if r2l is the place of the packet's sum. The opcode's low bits, modulo 6, count its operands.
is_sum:
    mov.b @packet:8, r1l
    and #7, r1l
    cmp.b #6, r1l
    bcs 1f
    and #1, r1l
1:  inc r1l
    cmp.b r1l, r2l
    rts

; r1l: the opcode of a whole packet.
take_packet:
    and #~TOGGLE & 0xff, r1l
.ifdef rt_message
    cmp.b #MESSAGE, r1l
    bne 1f
    mov.b @packet+1:8, r0l
    mov.b r0l, @rt_message+1:8
1:
.endif
.ifdef rt_remote
    cmp.b #REMOTE, r1l
    bne 3f
    mov.w @packet+1, r0
    mov.w r0, @rt_remote
    mov.b #REMOTE_ROUNDS, r0l
    mov.b r0l, @remote_rounds:8
3:
.endif
.ifdef newest_heard
    cmp.b #HEARD_OPCODE, r1l
    bne 2f
    mov.w #packet+1, r2
    mov.w #newest_heard, r3
    bra copy_heard
2:
.endif
    bra answer_pc

; r0l: an opcode. r2: the bytes that follow it. r3l: how many.
make_frame:
    mov.w #0x55, r1
    mov.w r1, @frame
    mov.w #0xff00, r1
    mov.w r1, @frame+2
    mov.w #frame+1, r1
    mov.w r1, @FRAME_NEXT
    adds #1, r1
    mov.b #0, r3h
1:  add.b r0l, r3h
    bsr 2f
    mov.b @r2+, r0l
    dec r3l
    bpl 1b
    mov.b r3h, r0l
    bsr 2f
    adds #2, r1
    mov.w r1, @FRAME_END
    rts
2:  mov.b r0l, r0h
    not r0l
    adds #2, r1
    mov.w r0, @r1
    rts

.section .eight.remote
rt_remote: .space 2
remote_rounds: .space 1

.section .text.expire_remote
expire_remote:
    mov.b @remote_rounds:8, r0l
    dec r0l
    bpl 1f
    sub.w r0, r0
    mov.w r0, @rt_remote
1:  mov.b r0l, @remote_rounds:8
    rts

.section .eight.message
rt_message: .space 2

; r0l: the message. It is lost if the lamp is busy.
.section .text.send_message
rt_send_message:
    mov.b @LAMP:8, r1l
    bne 1f
    mov.b r0l, r0h
    push r0
    mov.w sp, r2
    mov.b #MESSAGE, r0l
    mov.b #1, r3l
    bsr send_frame
    pop r0
1:  rts

; r0l: how many bytes of `rt_outgoing` follow the opcode. It waits for the lamp.
.section .text.send_packet
1:  push r0
    mov.w #1, r0
    bsr suspend
    pop r0
rt_send_packet:
    mov.b @LAMP:8, r1l
    bne 1b
    mov.b r0l, r3l
    mov.w #rt_outgoing, r2
    mov.b @r2+, r0l
    bra send_frame

.section .text.send_frame
send_frame:
    bsr make_frame
    mov.b #SENDING, r0l
    mov.b r0l, @LAMP:8
    rts

.section .bss.outgoing
rt_outgoing: .space 6

; The program reads a copy of the newest `05` packet, which changes only when it asks for byte 0.
.section .bss.heard
newest_heard: .space HEARD_BYTES + 1
rt_heard: .space HEARD_BYTES + 1

.section .text.heard
rt_look_for_heard:
    mov.w #newest_heard, r2
    mov.b @r2, r0l
    beq 1f
    mov.w #rt_heard, r3
    orc #MASK, ccr
    bsr copy_heard
    andc #UNMASK, ccr
    mov.b @rt_heard, r0l
1:  mov.b #0, r0h
    rts

; From r2 to r3.
copy_heard:
    mov.b #(HEARD_BYTES + 1) / 2, r1l
1:  mov.w @r2+, r0
    mov.w r0, @r3
    adds #2, r3
    dec r1l
    bne 1b
    rts
