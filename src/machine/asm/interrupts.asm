; Interrupts, the jiffy clock and the keyboard scan.

; ---- The default IRQ handler. Programs join it at each of these addresses.

#addr either(0xea31, 0xeabf)
default_irq:
    jsr 0xffea
    ; $EA34: after the clock. There is no cursor to see to, but that takes time.
    ldx #either(4, 5)
.wait:
    dex
    bne .wait
    nop
#if is_vic20
{
    nop
}
MOTOR_HOOK:                 ; with a tape in, the host leads this through RUN_MOTOR
    jmp scan_and_leave

#addr either(0xea61, 0xeaef)
    jmp scan_and_leave

#addr either(0xea7b, 0xeb12)
scan_and_leave:
    jsr either(0xea87, 0xeb1e)
    lda timer_acknowledge   ; $EA7E: acknowledge the timer
leave_interrupt:
    pla                     ; $EA81: 22 cycles
    tay
    pla
    tax
    pla
    rti
    jmp scan_keyboard       ; $EA87

; ---- NMI: 7 cycles to the handler, with no register saved.

#addr either(0xfe43, 0xfea9)
nmi_entry:
    sei
    jmp [nmi_vector]

#addr either(0xfebc, 0xff56)                ; the same exit as $EA81
    pla
    tay
    pla
    tax
    pla
    rti

; ---- IRQ and BRK: 29 cycles to the IRQ handler, which finds A, X and Y on the stack.

#addr either(0xff48, 0xff72)
irq_entry:
    pha
    txa
    pha
    tya
    pha
    tsx
    lda #0x10               ; the break flag, in the status that the processor pushed
    and 0x0104, x
    beq .irq
    jmp [brk_vector]
.irq:
    jmp [IRQ_VECTOR]

#addr either(0xf69b, 0xf734)
    jmp count_jiffy

#addr either(0xef00, 0xf800)

; Counts a sixtieth of a second, and starts again after 24 hours ($4F1A00 of them).
count_jiffy:
    ldx #2
.carry:
    inc JIFFIES, x
    bne .counted
    dex
    bpl .carry
.counted:
    lda JIFFIES + 2
    cmp #0x01
    lda JIFFIES + 1
    sbc #0x1a
    lda JIFFIES
    sbc #0x4f
    bcc .today
    lda #0
    tax
    tay
    jsr store_time
.today:
read_stop_row:
    lda KEYBOARD_SENSE
    sta STOP_KEY_ROW
    ldx #0
    rts

read_time:
    sei
    ldy JIFFIES
    ldx JIFFIES + 1
    lda JIFFIES + 2
    cli
    rts

set_time:
    sei
    jsr store_time
    cli
    rts

store_time:
    sty JIFFIES
    stx JIFFIES + 1
    sta JIFFIES + 2
    rts

; Leaves the STOP key's row selected.
scan_keyboard:
    lda #0
    sta KEYBOARD_LINES
    ldx KEYBOARD_SENSE
    inx
    bne SCAN_MATRIX
    ldx #4
.wait:
    dex
    bne .wait
    nop
    nop
    nop
    stx SHIFT_KEYS
    ldy #NO_KEY
    sty CURRENT_KEY
    sty LAST_KEY
select_stop_row:
    lda #either(0x7f, 0xf7)
    sta KEYBOARD_LINES
    rts
SCAN_MATRIX:
    host
    jmp select_stop_row
CHOOSE_KEY_TABLE:
    host
    jmp select_stop_row
DECODE_KEY:
    host
    jmp select_stop_row

; The host sends the processor here as if by an interrupt, so that the time that a service takes
; passes with interrupts served. Each count of X is 5 cycles, and Y is the high byte.
SPEND:
    dex
    bne SPEND
    dey
    bne SPEND
    jmp leave_interrupt
