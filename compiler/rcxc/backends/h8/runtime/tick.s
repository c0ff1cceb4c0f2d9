; The only interrupt, every millisecond. All that must go on while a program loops is done from here.

.section .text.tick
tick:
    mov.w sp, r6                    ; The ROM has saved r6.
    mov.w #SYSTEM_STACK - DISPATCH_BYTES, sp    ; Whoever is interrupted on this stack has nothing on it.
    push r0
    push r1
    push r2
    push r3
    bclr #TICK_FLAG, @TICK_STATUS:8
    mov.w @clock+2, r0
    adds #1, r0
    mov.w r0, @clock+2
.ifdef read_clock
    bne 1f
    mov.w @clock, r0
    adds #1, r0
    mov.w r0, @clock
1:
.endif
.ifdef rt_turn_over
    mov.b #1, r0l
    mov.b r0l, @rt_turn_over:8
.endif
.ifdef rt_motor
    bsr pulse_motors
.endif
.ifdef sample_phase
    mov.b @sample_phase:8, r0l
    dec r0l
    bpl 2f
.ifdef alert
    mov.b @alert:8, r0l
    shlr r0l
    mov.b r0l, @alert:8
.endif
.ifdef sample_sensors
    bsr sample_sensors
.endif
    mov.b #2, r0l
2:  mov.b r0l, @sample_phase:8
.endif
.ifdef queue_sound
    bsr play_sound
.endif
    bsr serve_infrared
    mov.b @clock+3:8, r0l
    and #31, r0l
    bne 3f
    bsr chores
3:  pop r3
    pop r2
    pop r1
    pop r0
    mov.w r6, sp
    rts

.section .eight.clock
clock: .space 4                     ; Milliseconds since the brick was switched on.

.section .eight.sample_phase
sample_phase: .space 1              ; How many ticks will pass before the one that samples the sensors.
