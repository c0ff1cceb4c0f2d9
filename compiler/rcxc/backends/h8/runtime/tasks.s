; Cooperative tasks, each with a stack of its own. Their records form a ring.

.equ TASK_SAVED, 0                  ; Its stack pointer, or 0 if it is not running.
.equ TASK_WAKE, 2                   ; The clock's low word when its wait ends.
.equ TASK_NEXT, 4
.equ TASK_STACK, 6
.equ TASK_ENTRY, 8
.equ LONGEST_WAIT, 30000            ; Times are compared by the sign of their difference.

.section .eight.current_task
current_task: .space 2

.section .text.tasks
start_first_task:
    mov.w #rt_task_0, r1
    mov.w r1, @current_task
    mov.w r1, r0
    sub.w r2, r2
1:  mov.w r2, @r0
    mov.w @(TASK_NEXT, r0), r0
    cmp.w r1, r0
    bne 1b
; r0: a task's record.
rt_start:
    mov.w @clock+2, r1
    mov.w r1, @(TASK_WAKE, r0)
    mov.w @(TASK_STACK, r0), r1
    mov.w @(TASK_ENTRY, r0), r2
    mov.w r2, @-r1
    add.b #-6, r1l                  ; Where r4-r6 would be.
    addx #-1, r1h
    bra 1f
rt_exit:
    mov.w @current_task, r0
rt_stop:
    sub.w r1, r1
1:  mov.w r1, @r0
    mov.w @current_task, r1
    cmp.w r0, r1
    beq schedule
2:  rts

; r0: milliseconds.
rt_wait:
    mov.w r0, r0
    ble 2b
suspend:
    mov.w @clock+2, r1
    add.w r1, r0
    push r4
    push r5
    push r6
    mov.w @current_task, r1
    mov.w r0, @(TASK_WAKE, r1)
    mov.w sp, @r1

; Runs the first task after r1 that is due. r2 is the task to look at, r3 the time, r4 the shortest wait.
schedule:
    orc #MASK, ccr
    mov.w #SYSTEM_STACK, sp
1:  mov.w r1, r2
    mov.w @clock+2, r3
    mov.w #-1, r4
2:  mov.w @(TASK_NEXT, r2), r2
    mov.w @r2, r5
    beq 3f
    mov.w @(TASK_WAKE, r2), r0
    sub.w r3, r0
    mov.w r0, r0
    ble resume
    cmp.w r0, r4
    bls 3f
    mov.w r0, r4
3:  cmp.w r1, r2
    bne 2b
    mov.w r4, r4
    bmi end_program
    add.w r3, r4
4:  andc #UNMASK, ccr               ; No interrupt comes between this and the next, so no tick is slept through.
    sleep
    orc #MASK, ccr
    mov.w @clock+2, r3
    sub.w r4, r3
    bmi 4b
    bra 1b

resume:
    mov.w r2, @current_task
    mov.w r5, sp
.ifdef rt_turn_over
    bclr #0, @rt_turn_over:8
.endif
    andc #UNMASK, ccr
    pop r6
    pop r5
    pop r4
    rts

.section .text.wait32
1:  push r0
    push r1
    mov.w #LONGEST_WAIT, r0
    bsr suspend
    pop r1
    pop r0
rt_wait32:
    mov.w #LONGEST_WAIT, r2
    mov.w r0, r0
    bmi 2f
    sub.w r2, r1
    subx #0, r0l
    subx #0, r0h
    bcc 1b
    add.w r1, r2
    mov.w r2, r0
    bra rt_wait
2:  rts

; Until the sensors are next sampled. Around the end of a packet, only until the next tick.
.section .text.idle
rt_idle:
    mov.w #1, r0
    mov.b @alert:8, r1l
    bne suspend
    bra rt_await_sample

.section .text.await_sample
rt_await_sample:
    mov.b #0, r0h
    mov.b @sample_phase:8, r0l
    inc r0l
    bra suspend

.section .eight.alert
alert: .space 1                     ; It is halved at each sample.

; Lets the other tasks run if a tick has passed. It keeps every register.
.section .text.yield
rt_yield:
    btst #0, @rt_turn_over:8
    beq 1f
    push r0
    push r1
    push r2
    push r3
    sub.w r0, r0
    bsr suspend
    pop r3
    pop r2
    pop r1
    pop r0
1:  rts

.section .eight.turn_over
rt_turn_over: .space 1
