; The sensors, which are sampled every third tick, and the battery. Ports count from 0.

.equ SETTLING_TIME, 10              ; Milliseconds: one sample to switch on, and two that agree.
.equ PAUSE_50_US, 10
.equ PRESSED_BELOW, 460
.equ RELEASED_ABOVE, 562
.equ COLDEST, 927

.section .text.sample_sensors
.global sample_phase
sample_sensors:
; A powered sensor is read in a gap of its supply: from 60 us into it, and it lasts about 110 us.
.ifdef sensor_power
.irp port, 0, 1, 2
.ifdef rt_power_\port
    bclr #2 - \port, @PORT6:8
.endif
.endr
    bsr pause
.endif
    mov.b @CONVERTER:8, r0l         ; A flag is cleared only after it has been read.
    mov.b #SCAN_SENSORS, r0l
    mov.b r0l, @CONVERTER:8
    bsr pause
1:  btst #CONVERTER_DONE, @CONVERTER:8
    beq 1b
    mov.b r0l, @CONVERTER:8
.irp port, 0, 1, 2
.ifdef rt_power_\port
    bld #\port, @sensor_power:8
    bst #2 - \port, @PORT6:8
.endif
.endr
.irp port, 0, 1, 2
.ifdef rt_raw_\port
    mov.w @SENSOR1_RESULT - (2 * \port), r1
    bsr right_align
    mov.w r0, @rt_raw_\port
.endif
.ifdef rt_edges_\port
    mov.w #rt_count_\port, r2
    bsr count_edges
.endif
.ifdef rt_steps_\port
    mov.w #rt_count_\port, r2
    bsr count_steps
.endif
.endr
    rts

; Leaves 0 in r0l.
pause:
    mov.b #PAUSE_50_US, r0l
1:  mulxu r0l, r1
    mulxu r0l, r1
    mulxu r0l, r1
    dec r0l
    bne 1b
    rts

; From the converter's word in r1 to the raw value in r0.
right_align:
    shll r1l
    rotxl r1h
    rotxl r1l
    rotxl r1h
    rotxl r1l
    mov.b r1h, r0l
    mov.b r1l, r0h
    and #3, r0h
    rts

.irp port, 0, 1, 2
.section .eight.raw_\port
.global sample_sensors
rt_raw_\port: .space 2

.section .eight.count_\port
.global rt_raw_\port
rt_count_\port: .space 4            ; The count, and two bytes for the routine that keeps it.

; Linking one of these chooses what the port counts.
.section .bss.edges_\port
rt_edges_\port:
.section .bss.steps_\port
rt_steps_\port:

.section .text.power_\port
.global rt_raw_\port
rt_power_\port:
    bset #\port, @sensor_power:8
    mov.w #SETTLING_TIME, r0
    bra suspend
.endr

.section .eight.sensor_power
sensor_power: .space 1

; r0: the raw value. r2: the count, and then a word that is 1 while the button is down.
.section .text.count_edges
count_edges:
    mov.w #PRESSED_BELOW, r1
    mov.w @(2, r2), r3
    beq 1f
    mov.w #RELEASED_ABOVE + 1, r1
1:  cmp.w r1, r0
    rotxl r3h
    cmp.b r3h, r3l
    beq 2f
    mov.b r3h, @(3, r2)
    mov.w @r2, r0
    adds #1, r0
    mov.w r0, @r2
2:  rts

; r0: the raw value. r2: the count, the quarter that it stands for, and the quarter of the last sample.
; Between two levels the signal can cross a third, so a quarter counts only when it is seen twice running.
.section .text.count_steps
count_steps:
    mov.w #quarters, r3
1:  mov.w @r3+, r1
    cmp.w r1, r0
    mov.w @r3+, r1
    bcs 1b
    mov.w @(2, r2), r3
    mov.b r1l, @(3, r2)
    cmp.b r3l, r1l
    bne 3f
    mov.b r1l, @(2, r2)
    sub.b r3h, r1l
    shlr r1l
    bcc 3f                          ; A jump of two could have gone either way.
    mov.w @r2, r0
    adds #1, r0
    shlr r1l
    bcc 2f
    subs #2, r0
2:  mov.w r0, @r2
3:  rts

quarters:                           ; From which raw value each holds.
    .word 960, 0,  704, 1,  448, 3,  0, 2

; These two turn the raw value in r0 into what the ROM would give.
.section .text.percent
rt_percent:
    mov.w #1023, r1
    sub.w r0, r1
    mov.w #25, r0
    bsr rt_multiply16
    mov.w #156, r1
    bsr rt_divide16_unsigned
    cmp.b #100, r0l
    bls 1f
    mov.b #100, r0l
1:  rts

.section .text.celsius
rt_tenths_celsius:
    mov.w #COLDEST, r1
    cmp.w r1, r0
    bls 1f
    mov.w r1, r0
1:  mov.w #290, r1
    cmp.w r1, r0
    bcc 2f
    mov.w r1, r0
2:  mov.w #temperature_lines, r3
3:  mov.w @r3+, r1
    cmp.w r1, r0
    mov.w @r3+, r1
    mov.w @r3+, r2
    bcs 3b
    push r2
    bsr rt_multiply_wide_unsigned
    mov.w #100, r2
    bsr rt_divide_by_word
    pop r0
    sub.w r1, r0
    ble 4f
    mov.w r3, r3
    beq 4f
    subs #1, r0                     ; The ROM rounds towards zero.
4:  rts

temperature_lines:                  ; From which raw value each holds, 100 times its slope, and its offset.
    .word 886, 175, 1426
    .word 790, 134, 1066
    .word 520, 107, 852
    .word 478, 123, 936
    .word 390, 144, 1035
    .word 340, 194, 1230
    .word 290, 261, 1452

.section .text.battery
rt_battery:
    mov.w @BATTERY, r0
    mov.w #43988 / 4, r1
    bsr rt_multiply_wide_unsigned
    mov.w #(1560 / 4) * 64, r2
    bsr rt_divide_by_word
    mov.w r1, r0
    rts
