; The standard protocol, for programs that work the lines by themselves. The built-in KERNAL does
; not come this way: it hands its bytes straight to the host.

#addr 0xe853
note_atn:
    lda serial_no_atn
    lda #1
    sta ATN_PENDING
    rts

ATTENTION:                  ; $E85B
    host
    sei
    ldx #EMPTY_STACK
    txs
    lda #DATA_OUT | atn_seen
    sta serial_port
.wait:                      ; for the computer to take CLOCK
    lda serial_port
    bpl commands_over
    and #clock_in
    beq .wait
.next:
    jsr receive
TAKE_COMMAND:
    host
    jmp ATTENTION.next

commands_over:
    ldx #EMPTY_STACK
    txs
    lda serial_no_atn
    lda #0
    sta ATN_PENDING
    lda #DATA_OUT
    sta serial_port
END_COMMANDS:
    host

LISTEN:
    jsr receive
TAKE_DATA:
    host
    jmp LISTEN

TURN_ROUND:
    jsr sense
    and #clock_in
    bne TURN_ROUND
    lda #clock_out
    sta serial_port
    jsr pause
TALK:
FETCH_DATA:                 ; gives the byte, with Z set if it is the last, or carry if there is none
    host
    bcc .send
    jmp IDLE
.send:
    sta bus_byte
    php
    jsr release_clock
.until_ready:
    jsr sense
    and #data_in
    bne .until_ready
    plp
    bne .bits
.until_noticed:             ; the listener takes a long wait for the sign of the last byte
    jsr sense
    and #data_in
    beq .until_noticed
.until_ready_again:
    jsr sense
    and #data_in
    bne .until_ready_again
.bits:
    lda #8
    sta bits_left
    jsr pull_clock
.bit:
    lda #clock_out
    lsr bus_byte
    bcs .put
    lda #clock_out | DATA_OUT
.put:
    sta serial_port
    jsr pause
    jsr release_clock
    jsr pause
    lda #clock_out
    sta serial_port
    dec bits_left
    bne .bit
.until_taken:
    jsr sense
    and #data_in
    beq .until_taken
DATA_TAKEN:
    host
    jsr pause
    jmp TALK

#addr 0xe99c
release_data:
    lda serial_port
    and #!DATA_OUT
    sta serial_port
    rts
pull_data:                  ; $E9A5
    lda serial_port
    ora #DATA_OUT
    sta serial_port
    rts
pull_clock:                 ; $E9AE
    lda serial_port
    ora #clock_out
    sta serial_port
    rts
release_clock:              ; $E9B7
    lda serial_port
    and #!clock_out
    sta serial_port
    rts
read_lines:                 ; $E9C0
    lda serial_port
    cmp serial_port
    bne read_lines
    rts

; Receives a byte into A.
receive:                    ; $E9C9
    jsr sense
    and #clock_in
    bne receive
    lda #8
    sta bits_left
    sta more_to_come
    jsr release_data
.until_all_ready:
    jsr sense
    lsr a
    and #clock_in >> 1
    bne .bit
    bcs .until_all_ready
    lda #1
    sta timeout
.until_begun:
    jsr sense
    and #clock_in
    bne .bit
    lda more_to_come
    beq .until_begun
    bit serial_flags
    bvc .until_begun
    lda #0                  ; a long wait is the sign of the last byte
    sta more_to_come
    jsr pull_data
    jsr pause
    jsr release_data
    jmp .until_begun
.bit:                       ; valid for as little as 20 cycles
    lda serial_port
    eor #data_in
    lsr a
    and #clock_in >> 1
    bne .bit
    ror bus_byte
.until_over:
    jsr sense
    and #clock_in
    beq .until_over
    dec bits_left
    bne .bit
    jsr pull_data
    lda bus_byte
    rts

; Gives the port in A, unless ATN has moved.
#addr 0xea59
sense:
    lda serial_port
    bmi .under_atn
    and #atn_seen
    bne .released
    lda serial_port
    rts
.released:
    jmp commands_over
.under_atn:
    and #atn_seen
    beq .called
    lda serial_port
    rts
.called:
    jmp ATTENTION

; About 60 cycles, which a C64 needs to see a level across a bad line.
#addr 0xfef3
pause:
    txa
    ldx #8
.loop:
    dex
    bne .loop
    tax
    rts
