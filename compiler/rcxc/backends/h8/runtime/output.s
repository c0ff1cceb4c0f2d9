; `print`, the number for the display, and the log.

.section .text.print
rt_print:
    bsr rt_show
    mov.w #INTEGER, r2
    bra rt_log

; r2: a tag. r0:r1: a value. A full log has a spare entry, which takes all that comes too late.
.section .text.log
rt_log:
    mov.w @LOG_POINTER, r3
    mov.w r1, @-r3
    mov.w r0, @-r3
    mov.w r2, @-r3
    mov.w #__free + LOG_ENTRY, r2
    cmp.w r2, r3
    bcs 1f
    mov.w r3, @LOG_POINTER
1:  rts

; r2: the news, which has the number of decimals.
.section .text.show_decimals
rt_show_decimals:
    bra show_tagged

.section .text.show
rt_show:
    mov.w #SHOWN, r2
show_tagged:
    mov.b r2h, @NEWS:8              ; No news, or the tick could draw half of a number.
    mov.w r0, @NUMBER
    mov.w r1, @NUMBER+2
leave_news:
    mov.b r2l, @NEWS:8
    rts
rt_clear_display:
    mov.b #BLANK, r2l
    bra leave_news

; r0-r3: all but the first byte of the display's memory, which is in `rt_text` already.
.section .text.show_text
rt_show_text:
    orc #MASK, ccr
    mov.w r0, @rt_text+2
    mov.w r1, @rt_text+4
    mov.w r2, @rt_text+6
    mov.w r3, @rt_text+8
    andc #UNMASK, ccr
    mov.b #BLANK | TEXT, r2l
    bra leave_news
