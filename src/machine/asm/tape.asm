; The C64's tape routines. The host reads a block at once, so the minutes that the original takes are
; spared, but the steps that loaders hook into come in their order: see firmware/tape.rs.

TAPE_INDEX      = 0xa6      ; the byte of the buffer that a data file has got to
TAPE_POINTER    = 0xac
TAPE_BUFFER     = 0xb2
MOTOR_INTERLOCK = 0xc0      ; unless it is 0, the usual interrupt leaves the motor alone
TAPE_START      = 0xc1      ; a block is read from here to LOAD_END
SAVED_IRQ       = 0x029f    ; the IRQ vector, while the tape has it

motor_line = 0x20           ; in the port: 0 turns it on

; ---- LOAD from device 1. Loaders that have found a header themselves join it further on.

#addr 0xf539
TAPE_LOAD:
    jmp FIND_PROGRAM

#addr 0xf549
FIND_PROGRAM:
    host
    bcc AIM_AT_LOAD_START
    rts

#addr 0xf56c
AIM_AT_OWN_ADDRESS:
    host
    jmp load_block

#addr 0xf57d
AIM_AT_LOAD_START:
    host
    jmp load_block

#addr 0xf5a2
    jmp load_block
load_block:                 ; $F5A5
    jsr read_block
    nop
    ldy LOAD_END + 1        ; $F5A9
    ldx LOAD_END
    clc
    rts

; ---- Headers.

#addr 0xf72c
FIND_HEADER:
    host
    rts

#addr 0xf76a                ; writing a header: nothing is kept
    clc
    rts

#addr 0xf7d0                ; the buffer's address, with carry set if it is above the stack
    ldy TAPE_BUFFER + 1
    ldx TAPE_BUFFER
    cpy #2
    rts
AIM_AT_BUFFER:              ; $F7D7
    host
    rts

#addr 0xf7ea
FIND_NAMED_HEADER:
    host
    rts

#addr 0xf80d                ; the next place in the buffer, with Z set past its end
    ldy TAPE_INDEX
    iny
    sty TAPE_INDEX
    cpy #192
    rts

; ---- The keys. PLAY is never waited for.

#addr 0xf817
    jmp sense_play

#addr 0xf82e                ; Z is set if PLAY is down
sense_play:
    clc
    lda port
    and #0x10
    rts

#addr 0xf838
    jmp sense_play

; ---- Blocks.

#addr 0xf841                ; into the buffer
    jmp read_buffer

#addr 0xf84a
read_block:
    sei
READ_FIRST_COPY:
    host
    cli
    bne await_block
read_buffer:
    jsr AIM_AT_BUFFER
    ldx #0
    stx VERIFYING
    stx IO_STATUS
    beq read_block

#addr 0xf864                ; writing a block, at each of its entries
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    clc
    rts

#addr 0xf890
; A file takes over here if it has replaced the STOP vector, or by a handler of its own in place
; of the tape's.
keep_waiting:
    jsr stop_on_key
    sei
    ldx IRQ_VECTOR + 1
    cpx #TAPE_IRQ >> 8
    bne .taken
    jsr end_block
.taken:
    cli
    jmp await_block
end_block:
READ_SECOND_COPY:
    host
    jmp stop_tape
abandon_block:
    pla
    pla
    jsr stop_tape
    jsr forget_saved_irq
    sec
    rts

#addr 0xf8be
await_block:
    ldx IRQ_VECTOR + 1
    cpx SAVED_IRQ + 1
    bne keep_waiting
    beq forget_saved_irq

#addr 0xf8d0
stop_on_key:
    jsr 0xffe1
    beq abandon_block
    clc
    rts

#addr 0xf8dc
forget_saved_irq:
    lda #0
    sta SAVED_IRQ + 1
    clc
    rts

#addr 0xf92c
TAPE_IRQ:
    bit timer_acknowledge
    jsr end_block
    jmp leave_interrupt

; The usual interrupt's part: with PLAY down, the motor runs unless it is held.
RUN_MOTOR:
    lda port
    and #0x10
    ora MOTOR_INTERLOCK
    bne .done
    lda #0xff - motor_line
    and port
    sta port
.done:
    jmp scan_and_leave

#addr 0xfb8e                ; back to the start of the block
    lda TAPE_START
    sta TAPE_POINTER
    lda TAPE_START + 1
    sta TAPE_POINTER + 1
    rts

; Puts back what reading took: the motor, the screen, the timer's interrupt and its vector.
#addr 0xfc93
stop_tape:
    php
    sei
    jsr stop_motor
    lda #0x7f
    sta cia1 + 13
    lda #0x10
    ora vic + 0x11
    sta vic + 0x11
    txa
    pha
    jsr 0xfddd
    pla
    tax
    lda SAVED_IRQ + 1
    beq .kept
    sta IRQ_VECTOR + 1
    lda SAVED_IRQ
    sta IRQ_VECTOR
.kept:
    plp
    rts

#addr 0xfcca
stop_motor:
    lda #motor_line
    ora port
    sta port
    rts

#addr 0xfcd1                ; carry is set if the pointer has reached LOAD_END
    lda TAPE_POINTER
    cmp LOAD_END
    lda TAPE_POINTER + 1
    sbc LOAD_END + 1
    rts

#addr 0xfcdb                ; the pointer goes on a byte
    inc TAPE_POINTER
    bne stepped
    inc TAPE_POINTER + 1
stepped:
    rts
