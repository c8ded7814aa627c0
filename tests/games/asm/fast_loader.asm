; A fast loader of the usual kind, as a program that loads one file and jumps to its start.
;
; The drive reads each sector from the head by itself, and sends two bits every ten cycles with no
; handshake. That leaves a window of three cycles, so both clocks must be right.

#bankdef program { addr = 0x0801, outp = 0 }

serial  = 0xdd00
command = 0x0200
target  = 0xfb
block   = 0xcf00

    word basic_end
    word 10
    #d8 0x9e
    #d "2061"
    #d8 0
basic_end:
    word 0

    lda #0x0b               ; with the screen off, no cycles are stolen
    sta 0xd011
.frame:
    bit 0xd011
    bpl .frame
upload:
    ldx #write_command - commands
    jsr begin_command
    ldy write_command + 3
.byte:
    lda drive_code, y
    jsr 0xffa8
    iny
    tya
    and #0x1f
    bne .byte
    sty write_command + 3
    jsr 0xffae
    lda write_command + 3
    bne upload

    ldx #run_command - commands
    jsr begin_command
    lda SECTOR
    jsr 0xffa8
    jsr 0xffae
    sei
    lda #0x23
    sta serial
.until_busy:
    bit serial
    bvs .until_busy

    jsr receive_block
    lda block + 2
    sta target
    sta entry
    lda block + 3
    sta target + 1
    sta entry + 1
    ldx #3
copy:
    ldy #0
.byte:
    cpx #0xff
    beq .next
    lda block
    bne .whole
    cpx block + 1
    beq .next
.whole:
    inx
    lda block, x
    sta [target], y
    inc target
    bne .byte
    inc target + 1
    jmp .byte
.next:
    lda block
    beq loaded
    jsr receive_block
    ldx #1
    jmp copy
loaded:
    lda #0x03
    sta serial
entry = $ + 1
    jmp 0xffff

; Sends the six bytes at X on the command channel.
begin_command:
    lda #8
    jsr 0xffb1
    lda #0x6f
    jsr 0xff93
    ldy #6
.byte:
    lda commands, x
    jsr 0xffa8
    inx
    dey
    bne .byte
    rts

receive_block:
    ldy #0
.byte:
    bit serial
    bvc .byte
    lda #0x03
    sta serial              ; lets DATA go, from which both sides count
    bit target
    nop
    nop
    nop
    nop
    lda serial
    lsr a
    lsr a
    nop
    eor serial
    lsr a
    lsr a
    nop
    eor serial
    lsr a
    lsr a
    nop
    eor serial
    eor #0x03
    sta block, y
    lda #0x23
    sta serial
    iny
    bne .byte
    rts

commands:
write_command:
    #d "M-W"
    word 0x0400
    #d8 32
run_command:
    #d "M-E"
    word in_drive(serve_file)
TRACK:
    #d8 0
SECTOR:
    #d8 0

; The rest runs at $0400 in the drive.
#fn in_drive(label) => label - drive_code + 0x0400
port = 0x1800
buffer = 0x0600

drive_code:                 ; the job for buffer 1
    lda #buffer >> 8
    sta 0x31
    jsr 0xf50a
.byte:
    bvc .byte
    clv
    lda 0x1c01
    sta buffer, y
    iny
    bne .byte
    ldy #0xba
.overflow:
    bvc .overflow
    clv
    lda 0x1c01
    sta 0x0100, y
    iny
    bne .overflow
    jsr 0xf8e0
    jsr 0xf5e9
    eor 0x3a
    bne .damaged
    jmp 0xf505
.damaged:
    jmp 0xf502

serve_file:
    lda #0x08
    sta port
    lda command + 5
    ldx command + 6
.sector:
    sta 0x08
    stx 0x09
.again:
    lda #0xe0
    sta 0x01
    cli
.wait:
    lda 0x01
    bmi .wait
    cmp #1
    bne .again
    sei
    lda #0
    sta 0x05
.byte:
    ldy 0x05
    lda buffer, y
    pha
    and #0x0f
    tay
    ldx in_drive(pairs), y
    pla
    lsr a
    lsr a
    lsr a
    lsr a
    tay
    lda in_drive(pairs), y
    tay
    lda #0
    sta port
    lda #1
.until_asked:
    bit port
    bne .until_asked
    stx port
    txa
    asl a
    and #0x0f
    sta port
    tya
    nop
    nop
    sta port
    asl a
    and #0x0f
    nop
    sta port
    nop
    nop
    lda #0x08
    sta port
    inc 0x05
    bne .byte
    ldx buffer + 1
    lda buffer
    bne .sector
    rts

; A nibble as the port takes it: inverted, with its low pair in bits 3 and 1.
#fn pair(n) => (!((n & 1) << 3 | n & 6 | n >> 3) & 15)`8
pairs:
    #d pair(0), pair(1), pair(2), pair(3), pair(4), pair(5), pair(6), pair(7)
    #d pair(8), pair(9), pair(10), pair(11), pair(12), pair(13), pair(14), pair(15)
