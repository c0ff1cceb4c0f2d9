; Entry, standby, and the way back to the ROM's loader. The order of these steps keeps the brick safe.

.section .text.header
header:
    jmp @enter:16
    .word SIGNATURE_0, SIGNATURE_1, SIGNATURE_2
    .word __free + LOG_ENTRY
.ifdef rt_log
    .word rt_log
.endif
    .word 0
    .ascii "Do you byte, when I knock?"

enter:
    mov.w #LOG_TOP, r0
    mov.w r0, @LOG_POINTER
power_on:
    orc #MASK, ccr
    mov.w #SYSTEM_STACK, sp
    bclr #STANDBY, @SYSTEM_CONTROL:8
    bset #SHORT_RANGE, @PORT4:8
    mov.b @ROM_PORT4_OUTPUTS, r0l   ; The other bits are the memory bus.
    bset #SHORT_RANGE, r0l
    mov.b r0l, @PORT4_OUTPUTS:8
    bclr #CARRIER_CLOCK, @CLOCK_CHOICE:8
    bclr #TRIGGER_ON, @CONVERTER_TRIGGER:8
    bclr #SECOND_COMPARE, @TICK_OUTPUT:8
    mov.w #tick, r0
    mov.w r0, @TICK_VECTOR
    mov.w #499, r0
    mov.w r0, @TICK_COMPARE
    sub.w r0, r0
    mov.w r0, @TICK_COUNT
    mov.w #EIGHT_END, r1
1:  mov.w r0, @-r1
    cmp.b #NUMBER & 0xff, r1l
    bne 1b
    mov.w #devices_on, r2
    bsr set_devices
    mov.b #ALL_BUTTONS, r0l         ; On-Off is still down, and that is no new press.
    mov.b r0l, @rt_buttons:8
    mov.w #STANDING_STOPPED, r4
    bsr blank_and_enter_state
    bra rest

; Switches off, or with TO_LOADER in `leaving` gives the brick back to the ROM. No program runs.
shut_down:
    mov.w #SYSTEM_STACK, sp
.ifdef rt_motor
    bsr coast_all
.endif
    mov.w #devices_off, r2
    bsr set_devices
    mov.b #0, r0l
    mov.b r0l, @PORT6:8             ; Current would flow through the display's lines.
    btst #TO_LOADER, @leaving:8
    beq stand_by
    sub.w r0, r0
    mov.w r0, @ROM_CHECKSUM
    mov.w r0, @ROM_CHECKSUM+2
    mov.b #1, r1l                   ; With a count of 0, the ROM would switch off.
    mov.b r1l, @TONE_COUNT:8
    mov.w @r0, r0
    jmp @r0

stand_by:
    mov.w #on_chip_end, r2
    mov.w #STANDBY_CODE_END, r1
    mov.w #STANDBY_CODE_END - 2, r0
    mov.w r0, @ON_OFF_VECTOR
1:  subs #2, r2
    mov.w @r2, r0
    mov.w r0, @-r1
    cmp.b #STANDBY_CODE & 0xff, r1l
    bne 1b
    bset #SLOW_RESTART, @SYSTEM_CONTROL:8
    bset #STANDBY, @SYSTEM_CONTROL:8
    bset #ON_OFF_IRQ, @IRQ_ON_EDGE:8
    bset #ON_OFF_IRQ, @IRQ_ENABLE:8
    andc #UNMASK, ccr
    jsr @r1
    bra power_on

; This is copied to the far end of the system's stack, since external RAM is off while it runs.
.equ STANDBY_CODE_END, STANDBY_CODE + 12
    bset #RAM_OFF, @PORT5:8
    sleep
    bclr #RAM_OFF, @PORT5:8
    rts                             ; It is also On-Off's handler.
on_chip_end:

; r2: pairs of a register and its value, a zero, and a command for the display.
set_devices:
    mov.b #0xff, r1h
    bra 2f
1:  mov.b @r2+, r0l
    mov.b r0l, @r1
2:  mov.b @r2+, r1l
    bne 1b
    mov.b #1, r3l
    bra send_to_display

devices_on:
    .byte IRQ_ENABLE & 0xff, 0
    .byte MOTOR_LATCH & 0xff, 0
    .byte PORT5 & 0xff, 3
    .byte PORT5_OUTPUTS & 0xff, 1 << RAM_OFF    ; A transmit pin that is driven low would keep the lamp lit.
    .byte PORT6 & 0xff, 0
    .byte PORT6_OUTPUTS & 0xff, PORT6_USED
    .byte SERIAL_MODE & 0xff, 0x30              ; Eight bits, odd parity,
    .byte SERIAL_DIVISOR & 0xff, 0xcf           ; 2400 baud.
    .byte SERIAL_CONTROL & 0xff, 0x30           ; Both ways, without interrupts.
    .byte CARRIER_COMPARE & 0xff, 0x1a
    .byte CARRIER_OUTPUT & 0xff, 0x13
    .byte CARRIER_CONTROL & 0xff, 0x09
    .byte TONE_OUTPUT & 0xff, 3
    .byte CONVERTER & 0xff, CONVERT_BATTERY
    .byte TICK_CONTROL & 0xff, 2                ; 500 counts in a millisecond,
    .byte TICK_STATUS & 0xff, 1                 ; which start again at the compare value.
    .byte TICK_ENABLE & 0xff, 1 << TICK_FLAG
    .byte 0, 0x48

devices_off:
    .byte MOTOR_LATCH & 0xff, 0
    .byte TICK_ENABLE & 0xff, 0
    .byte CONVERTER & 0xff, 0
    .byte TONE_CONTROL & 0xff, 0
    .byte TONE_OUTPUT & 0xff, 0
    .byte CARRIER_CONTROL & 0xff, 0
    .byte CARRIER_OUTPUT & 0xff, 0
    .byte SERIAL_CONTROL & 0xff, 0
    .byte 0, 0x40
