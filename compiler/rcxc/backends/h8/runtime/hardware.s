; The RCX's registers. A bit's number follows its register.

.equ MOTOR_LATCH, 0xff80
.equ TICK_ENABLE, 0xff90
.equ TICK_STATUS, 0xff91
.equ TICK_FLAG, 3
.equ TICK_COUNT, 0xff92
.equ TICK_COMPARE, 0xff94
.equ TICK_CONTROL, 0xff96
.equ TICK_OUTPUT, 0xff97
.equ SECOND_COMPARE, 4

.equ PORT4_OUTPUTS, 0xffb5
.equ PORT4, 0xffb7
.equ SHORT_RANGE, 0
.equ ON_OFF, 1
.equ RUN, 2
.equ PORT5_OUTPUTS, 0xffb8
.equ PORT5, 0xffba
.equ RAM_OFF, 2
.equ PORT6_OUTPUTS, 0xffb9
.equ PORT6_USED, 0xf7           ; Nobody knows what bit 3 does.
.equ PORT6, 0xffbb              ; Bits 2, 1 and 0 power the sensors 1, 2 and 3.
.equ LCD_CLOCK, 5
.equ LCD_DATA, 6
.equ PORT7, 0xffbe
.equ VIEW, 6
.equ PRGM, 7

.equ CLOCK_CHOICE, 0xffc3
.equ TONE_CLOCK, 0
.equ CARRIER_CLOCK, 1
.equ SYSTEM_CONTROL, 0xffc4
.equ SLOW_RESTART, 6
.equ STANDBY, 7
.equ IRQ_ON_EDGE, 0xffc6
.equ IRQ_ENABLE, 0xffc7
.equ ON_OFF_IRQ, 1

.equ TONE_CONTROL, 0xffc8
.equ TONE_OUTPUT, 0xffc9
.equ TONE_COMPARE, 0xffca
.equ TONE_COUNT, 0xffcc
.equ CARRIER_CONTROL, 0xffd0
.equ CARRIER_OUTPUT, 0xffd1
.equ CARRIER_COMPARE, 0xffd2

.equ SERIAL_MODE, 0xffd8
.equ SERIAL_DIVISOR, 0xffd9
.equ SERIAL_CONTROL, 0xffda
.equ SERIAL_OUT, 0xffdb
.equ SERIAL_STATUS, 0xffdc
.equ SERIAL_ENDED, 2
.equ SERIAL_RECEIVED, 6
.equ SERIAL_EMPTY, 7
.equ SERIAL_ERRORS, 0x38
.equ SERIAL_IN, 0xffdd

.equ SENSOR1_RESULT, 0xffe4     ; Those of the sensors 2 and 3 come before it.
.equ BATTERY_RESULT, 0xffe6
.equ CONVERTER, 0xffe8
.equ CONVERTER_DONE, 7
.equ CONVERT_BATTERY, 0x23
.equ SCAN_SENSORS, 0x32
.equ CONVERTER_TRIGGER, 0xffe9
.equ TRIGGER_ON, 7

.equ MASK, 0x80                 ; In the condition codes.
.equ UNMASK, 0x7f
.equ CARRY, 1

; What the ROM keeps in RAM.
.equ ROM_PORT4_OUTPUTS, 0xfd83
.equ ROM_CHECKSUM, 0xfd88       ; Its complement follows.
.equ ON_OFF_VECTOR, 0xfd96
.equ TICK_VECTOR, 0xfda2
.equ DISPATCH_BYTES, 8          ; What an interrupt has put on the stack when its handler begins.

.equ SECONDS_5, 157             ; In rounds of `chores`, which come every 32 ms.
.equ MINUTES_15, 28125
