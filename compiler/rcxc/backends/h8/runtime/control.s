; The buttons, the battery, and the starting and stopping of the program.
;
; Nothing here returns to the code that was interrupted: a change of state takes the system's stack afresh.

.equ ALL_BUTTONS, (1 << ON_OFF) | (1 << RUN) | (1 << VIEW) | (1 << PRGM)
.equ LOADER_BUTTONS, (1 << ON_OFF) | (1 << PRGM)
.equ BOUNCE_ROUNDS, 3
.equ LOW_BATTERY, 60                ; The high byte of the reading at 6.75 V,
.equ WEAK_BATTERY, 56               ; and at 6.3 V, below which RAM is at risk.
.equ WEAK_ROUNDS, 32                ; A motor that starts pulls the voltage down for less than a second.
.equ TO_STANDBY, 0                  ; Bits of `leaving`.
.equ TO_LOADER, 1
.equ STANDING_STOPPED, 0x0700 | STOPPED ; The figure's segments, and a state.
.equ WALKING_RUNNING, 0x0b00 | RUNNING

.section .eight.control
rounds_awake: .space 2              ; Until an idle brick switches off.
rt_buttons: .space 1                ; Those that are down, each in the bit of its pin.
bounce_rounds: .space 1
weak_rounds: .space 1
leaving: .space 1                   ; Where to go, once On-Off is up.

.section .text.control
chores:
    mov.w @BATTERY_RESULT, r0
    mov.w r0, @BATTERY
    mov.b #CONVERT_BATTERY, r0l
    mov.b r0l, @CONVERTER:8
    cmp.b #LOW_BATTERY, r0h
    bcc 1f
    bsr show_low_battery
1:  mov.b @weak_rounds:8, r0l
    inc r0l
    cmp.b #WEAK_BATTERY, r0h
    bcs 2f
    mov.b #0, r0l
2:  mov.b r0l, @weak_rounds:8
    cmp.b #WEAK_ROUNDS, r0l
    beq switch_off

    mov.b @STATE:8, r0l
    cmp.b #RUNNING, r0l
    beq 3f
    mov.w @rounds_awake, r0
    subs #1, r0
    mov.w r0, @rounds_awake
    beq switch_off
3:
.ifdef show_tagged
    bsr expire_number
.endif
.ifdef rt_remote
    bsr expire_remote
.endif
    bsr refresh_display

    mov.b @bounce_rounds:8, r0l
    beq read_buttons
    dec r0l
    mov.b r0l, @bounce_rounds:8
    rts

read_buttons:
    mov.b @PORT4:8, r0h
    and #(1 << ON_OFF) | (1 << RUN), r0h
    mov.b @PORT7:8, r0l
    and #(1 << VIEW) | (1 << PRGM), r0l
    or r0h, r0l
    xor #ALL_BUTTONS, r0l
    mov.b @rt_buttons:8, r0h
    mov.b r0l, @rt_buttons:8
    xor r0l, r0h
    bne buttons_changed
    mov.b @leaving:8, r1l
    beq 1f
    btst #ON_OFF, r0l
    beq shut_down
1:  rts

; r0l: the buttons that are down. r0h: those that have changed.
buttons_changed:
    mov.b #BOUNCE_ROUNDS, r1l
    mov.b r1l, @bounce_rounds:8
    and r0l, r0h
    and #LOADER_BUTTONS, r0l
    cmp.b #LOADER_BUTTONS, r0l
    bne 1f
    bset #TO_LOADER, @leaving:8
    bra switch_off
1:  btst #ON_OFF, r0h
    bne switch_off
    mov.b @leaving:8, r1l
    bne stay_awake
    btst #RUN, r0h
    beq stay_awake
    mov.b @STATE:8, r0l
    cmp.b #RUNNING, r0l
    bne start_program
    bra stop_program

switch_off:
    bset #TO_STANDBY, @leaving:8
stop_program:
.ifdef queue_sound
    bsr silence
.endif
; The last task has ended. Its sounds and its packet go on to their ends.
end_program:
    mov.w #STANDING_STOPPED, r4
.ifdef show_tagged
    mov.b #SECONDS_5, r0l
    mov.b r0l, @number_rounds:8
.endif
; r4: the figure and the state.
halt:
    mov.w #SYSTEM_STACK, sp
.ifdef rt_motor
    bsr brake_all
.endif
.ifdef sensor_power
    mov.b #0, r0l
    mov.b r0l, @sensor_power:8
.endif
.ifdef queue_sound
    bsr play_sound
.endif
    bsr enter_state
rest:
    andc #UNMASK, ccr
1:  sleep
    bra 1b

blank_and_enter_state:
.ifdef show_tagged
    mov.b #0, r0l
    mov.b r0l, @number_rounds:8
    bsr rt_clear_display
.endif
enter_state:
    mov.b r4h, @figure:8
    mov.b r4h, @is_stale:8
    bsr refresh_display
    mov.b r4l, @STATE:8
stay_awake:
    mov.w #MINUTES_15, r0
    mov.w r0, @rounds_awake
    rts

start_program:
    mov.w #SYSTEM_STACK, sp
    mov.w #LOG_TOP, r0
    mov.w r0, @LOG_POINTER
    bset #SHORT_RANGE, @PORT4:8
.ifdef rt_motor
    bsr coast_all
.endif
.ifdef queue_sound
    bsr silence
.endif
.ifdef rt_random
    bsr shake_dice
.endif
.ifdef rt_message
    sub.w r0, r0
    mov.w r0, @rt_message
.endif
.ifdef newest_heard
    mov.b #0, r0l
    mov.b r0l, @newest_heard
.endif
    mov.w #WALKING_RUNNING, r4
    bsr blank_and_enter_state
    bra start_first_task

; r0l: the state. The line's number follows the call. It stays on the display until the next button.
.section .text.fail
fail:
    orc #MASK, ccr
    mov.w #STANDING_STOPPED, r4
    mov.b r0l, r4l
    pop r0
    mov.w #SYSTEM_STACK, sp         ; The task's own may be full.
    mov.w @r0, r1
    sub.w r0, r0
    bsr rt_show
    bsr silence
    bsr rt_sound_4
    bra halt
