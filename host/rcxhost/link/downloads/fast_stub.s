; The fast-mode stub. It is installed like any firmware, and the ROM calls it after the unlock.
;
; It sets the receiver to 4800 baud without complements and gives the PC a few seconds to be heard at that
; speed. Then it returns to the ROM, which takes the real firmware. If nothing was heard it first puts the
; normal speed back, so a link that cannot go fast does not leave the brick out of reach.
;
; The host supplies FRAME_FORMAT (with or without parity) and TRIAL_TICKS.

.equ ROM_START_DRIVERS, 0x0688  ; r6: the main loop's state. Sets 2400 baud, odd parity, complements.
.equ ROM_HAS_PACKET, 0x3426     ; r6: where to put the answer. On the stack: where to put a pointer.
.equ ROM_START_TIMER, 0x3b9a    ; r6: the timers. On the stack: the drivers' flags.

.equ LOOP_STATE, 0xee5e
.equ LOOP_RUNNING, 13
.equ DRIVER_FLAGS, 0xee64
.equ TIMERS, 0xee74
.equ MINUTES_TO_SLEEP, 0xee80
.equ LINK_STATE, 0xef06
.equ LINK_LISTENING, 2
.equ USE_COMPLEMENTS, 0xef51

.equ SERIAL_MODE, 0xffd8
.equ SERIAL_DIVISOR, 0xffd9
.equ DIVISOR_4800, 103          ; 16 MHz / 32 / 4800 - 1
.equ SPINS_PER_TICK, 6667       ; 10 ms: a spin is four word fetches of 6 states.

start:
    ; The ROM stopped its timer and its drivers before it called us.
    mov.w #DRIVER_FLAGS, r6
    push r6
    mov.w #TIMERS, r6
    jsr @ROM_START_TIMER:16
    pop r6
    bsr normal_speed

    mov.b #0, r6l
    mov.b r6l, @USE_COMPLEMENTS:16
    mov.b #FRAME_FORMAT, r6l
    mov.b r6l, @SERIAL_MODE:8
    mov.b #DIVISOR_4800, r6l
    mov.b r6l, @SERIAL_DIVISOR:8

tick:
    mov.w #SPINS_PER_TICK, r6
spin:
    subs #1, r6
    mov.w r6, r6
    bne spin

    mov.w #unused_pointer, r6
    push r6
    mov.w #has_packet, r6
    jsr @ROM_HAS_PACKET:16
    pop r6
    mov.b @has_packet:16, r6l
    bne done                    ; The packet stays where it is, for the ROM to answer.

    mov.w @ticks_left:16, r6
    subs #1, r6
    mov.w r6, @ticks_left:16
    bne tick

normal_speed:
    mov.w #LOOP_STATE, r6
    jsr @ROM_START_DRIVERS:16
    mov.b #LINK_LISTENING, r6l
    mov.b r6l, @LINK_STATE:16
    mov.b #LOOP_RUNNING, r6l
    mov.b r6l, @LOOP_STATE:16
    mov.w #15, r6
    mov.w r6, @MINUTES_TO_SLEEP:16
done:
    rts

ticks_left:
    .word TRIAL_TICKS
has_packet:
    .word 0
unused_pointer:
    .word 0
