; The C64's entries inside the serial bus, the channels and LOAD. The routines' own are in ../files.asm.

bus_byte = 0x95
attention = 0x08            ; in CIA 2's port A, where a 1 pulls the line low
clock_out = 0x10
data_out  = 0x20

#addr 0xed11                ; any command, in A
    jmp send_command

#addr 0xed36                ; the waiting byte, as a secondary address
    lda bus_byte
    jmp SECOND

#addr 0xed40                ; and as data
    lda bus_byte
    jmp CIOUT

#addr 0xedbe
release_attention:
    lda #0xff - attention
    jmp release_line

#addr 0xedcc                ; the drive has become the talker already
    cli
    rts

#addr 0xee03
    jsr release_attention
    jsr release_clock       ; $EE06
    jmp release_data

#addr 0xee85
release_clock:
    lda #0xff - clock_out
release_line:
    and cia2
    sta cia2
    rts
    lda #clock_out          ; $EE8E
pull_line:
    ora cia2
    sta cia2
    rts
release_data:               ; $EE97
    lda #0xff - data_out
    and cia2
    sta cia2
    rts
    lda #data_out           ; $EEA0
    ora cia2
    sta cia2
    rts
read_lines:                 ; $EEA9: DATA in carry, and CLOCK in the sign
    lda cia2
    cmp cia2
    bne read_lines
    asl a
    rts

#addr 0xf0a4                ; waits for RS-232, which is never busy
    rts

; ---- Messages. Bit 7 ends each, and programs know them by their places.

#addr 0xf0bd
messages:
    #d 0x0d, "I/O ERROR ", ("#" + 0x80)`8
    #d 0x0d, "SEARCHING", 0xa0
    #d "FOR", 0xa0
    #d 0x0d, "PRESS PLAY ON TAP", ("E" + 0x80)`8
    #d "PRESS RECORD & PLAY ON TAP", ("E" + 0x80)`8
    #d 0x0d, "LOADIN", ("G" + 0x80)`8
    #d 0x0d, "SAVING", 0xa0
    #d 0x0d, "VERIFYIN", ("G" + 0x80)`8
    #d 0x0d, "FOUND", 0xa0
    #d 0x0d, "OK", 0x8d
    bit MESSAGE_MODE        ; $F12B: the message at Y, if they are wanted
    bpl no_key
    jmp print_message       ; $F12F

#addr 0xf155
no_key:
    clc
    rts                     ; $F156

#addr 0xf15b
    jmp read_keyboard

#addr 0xf1ad
    jmp READ_DEVICE

#addr 0xf1d2
    jmp PRINT

; ---- The tables of open files.

#addr 0xf2ee                ; with the file's place in the tables on the stack
    jsr CLOSE_ON_BUS
    pla                     ; $F2F1
FORGET_FILE:                ; $F2F2
    host
    rts

#addr 0xf30f                ; looks for file X
    txa
    ldx #0
    stx IO_STATUS
    jmp find_file           ; $F314: for file A

#addr 0xf31f                ; makes the file at place X the current one
SELECT_FILE:
    host
    rts

; ---- LOAD and SAVE, where routines on their vectors hand back.

#addr 0xf4ab
    jmp load_as_noted

#addr 0xf4b2
    jmp load_as_noted

#addr 0xf4b8
    jmp load_as_noted

#addr 0xf4bf
    jmp load_as_noted

#addr 0xf4f0                ; the rest of a file that is talking, to LOAD_END
    nop
    nop
    nop
LOAD_REST:                  ; $F4F3
    jmp load_rest

#addr 0xf528
end_load:
    jsr UNTALK
    jsr CLOSE_ON_BUS        ; $F52B
    jmp 0xf5a9

#addr 0xf5c1
    jmp print_name

#addr 0xf5fa
    jmp SAVE

#addr 0xf654
    jsr UNLISTEN
    clc
    rts

#addr 0xf68f                ; the message SAVING
    rts

; ---- The clock and the STOP key. POKE 808 points the vector at $F6E1, $F6EA or $F6EF to turn STOP off.

#addr 0xf6bc
    jmp read_stop_row

#addr 0xf6dd
    jmp read_time

#addr 0xf6e1
    jmp ignore_stop_key
    jmp set_time            ; $F6E4

#addr 0xf6ea
ignore_stop_key:
    ldy #0x58
    rts
    lda STOP_KEY_ROW        ; $F6ED
    cmp #0x7f               ; $F6EF
    bne stop_tested
    jmp take_stop_key

#addr 0xf6fa
stop_tested:
    rts

; ---- Errors 1 to 9, each of which is known by the address that its call leaves.

    clv                     ; $F6FB
    bvc too_many_files      ; POKE 808,252 turns STOP off by way of an error here
    jsr fail
    jsr fail
    jsr fail
    jsr fail
    jsr fail
    jsr fail
    jsr fail
    lda #9                  ; $F713
fail_with:                  ; $F715: the error in A
    pha
    jsr 0xffcc
    pla
    sec
    rts
too_many_files:
    lda #1
    bne fail_with

; ---- What these lead to.

#addr 0xf3e0

fail:
    pla
    tax
    pla
    lda #0
.count:
    clc
    adc #1
    dex
    dex
    dex
    cpx #(stop_tested & 0xff)
    bne .count
    jmp fail_with

#addr 0xf3f6                ; the end of OPEN on the bus: the file's name, to a drive that listens
    ldy #0
    beq send_name

#addr 0xf406
end_name:
    jmp 0xf654

send_name:
    cpy NAME_LENGTH
    beq end_name
    lda [NAME_POINTER], y
    jsr CIOUT
    iny
    jmp send_name

take_stop_key:
    php
    jsr 0xffcc
    sta KEYS_WAITING
    plp
    rts

send_command:
    cmp #0x3f
    beq .unlisten
    cmp #0x5f
    beq .untalk
    cmp #0x40
    bcs .talk
    jmp LISTEN
.talk:
    jmp TALK
.unlisten:
    jmp UNLISTEN
.untalk:
    jmp UNTALK

print_message:
    lda messages, y
    pha
    and #0x7f
    jsr 0xffd2
    iny
    pla
    bpl print_message
    clc
    rts

print_name:
    ldy #0
.next:
    cpy NAME_LENGTH
    beq .done
    lda [NAME_POINTER], y
    jsr 0xffd2
    iny
    bne .next
.done:
    rts

; Sets Z, with the file's place in X, if file A is open.
find_file:
    ldx OPEN_FILES
.next:
    dex
    bmi .done
    cmp FILE_TABLES, x
    bne .next
.done:
    rts

load_rest:
    jsr 0xffe1              ; STOP, through a vector that the file may have replaced
    jsr ACPTR
    ldy #0
    sta [LOAD_END], y
    inc LOAD_END
    bne .same_page
    inc LOAD_END + 1
.same_page:
    bit IO_STATUS
    bvc load_rest
    jmp end_load
