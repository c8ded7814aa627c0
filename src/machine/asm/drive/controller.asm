; The disk controller. The host does its jobs and its decoding. What a loader follows with reads
; of its own, byte by byte as the disk turns, is code here.

#addr 0xf24b                ; the sectors on track A, and its zone in X
SECTORS_ON:
    host
    rts

#addr 0xf2b0
run_controller:
    tsx
    stx job_stack
    lda tick_flag
    lda disk_control
    ora #0x0e
    sta disk_control
NEXT_JOB:                   ; $F2BE
    host

#addr 0xf393                ; points at the job's track and sector, and gives its code
    jmp point_at_job

#addr 0xf3b1
SEEK_HEADER:
    host

#addr 0xf418
job_done:
    lda #1
    jmp END_JOB

#addr 0xf497
DECODE_HEADER:
    host
    rts

#addr 0xf4ca
CONTINUE_JOB:
    host

#addr 0xf4d1
READ_SECTOR:
    host

#addr 0xf4d4                ; reads the data block that the head has reached
    jmp read_block

#addr 0xf4ed                ; decodes and checks the block that has been read
    jmp check_block

#addr 0xf4f6
no_data_block:
    lda #4
    jmp END_JOB

#addr 0xf502
bad_checksum:
    lda #5
    #d8 0x2c                ; BIT, which steps over the next instruction
    lda #1                  ; $F505
    jmp END_JOB

#addr 0xf50a                ; leaves the head at the start of the job's data block
    jsr find_header
    jmp wait_for_sync

find_header:                ; $F510
WANT_JOB_HEADER:
    host
    jmp find_encoded

#addr 0xf527                ; the same, for the header in the variables
SUM_HEADER:
    host
    jmp find_encoded

#addr 0xf533
find_encoded:
    jsr ENCODE_HEADER
    ldx #90                 ; $F536
.next_sync:
    jsr wait_for_sync
    ldy #0
.next_byte:                 ; $F53D
    bvc .next_byte
    clv
    lda HEADER_GCR, y
    eor disk_data
    bne .another
    iny
    cpy #8
    bcc .next_byte
    rts
.another:
    dex
    bne .next_sync
    lda #2
give_up:
    jmp END_JOB

wait_for_sync:              ; $F556
    lda #0xd0
    sta timeout
    lda #3
.wait:
    bit timeout
    bpl give_up
    bit disk_port
    bmi .wait
    lda disk_data
    ldy #0
    clv
    rts

#addr 0xf575
WRITE_SECTOR:
    host

#addr 0xf5e9
CHECKSUM:
    host
    rts

#addr 0xf5f2
DECODE_WRITTEN_BLOCK:
    host
    rts

#addr 0xf600
point_at_job:
    lda JOB
    tay
    asl a
    adc #JOB_SECTORS
    sta SECTOR_POINTER
    tya
    adc #BUFFERS >> 8
    sta BUFFER_POINTER + 1
    ldy #0
    sty BUFFER_POINTER
    sty SECTOR_POINTER + 1
    rts

read_block:
    bvc read_block
    clv
    lda disk_data
    sta [BUFFER_POINTER], y
    iny
    bne read_block
    ldy #0xba
.overflow:
    bvc .overflow
    clv
    lda disk_data
    sta 0x0100, y
    iny
    bne .overflow
check_block:
    jsr DECODE_BLOCK
    lda BLOCK_MARK
    cmp DATA_MARK
    beq .marked
    jmp no_data_block
.marked:
    jsr CHECKSUM
    cmp BLOCK_CHECKSUM
    bne .damaged
    jmp job_done
.damaged:
    jmp bad_checksum

#addr 0xf6d0
ENCODE_GROUP:
    host
    rts

#addr 0xf77f                ; the GCR code of each nibble
    #d8 0x0a, 0x0b, 0x12, 0x13, 0x0e, 0x0f, 0x16, 0x17
    #d8 0x09, 0x19, 0x1a, 0x1b, 0x0d, 0x1d, 0x1e, 0x15

ENCODE_BLOCK:               ; $F78F
    host
    rts

#addr 0xf7e6
DECODE_GROUP:
    host
    rts
    sty GROUP_INDEX         ; $F7E8, with the index in Y
    jmp DECODE_GROUP

#addr 0xf80d                ; the same from a group's second byte, which gives all but its first
    sty GROUP_INDEX
DECODE_GROUP_TAIL:
    host
    rts

; The nibble of each code, in the high half of a byte and then in the low.
#fn high(nibble) => (nibble << 4)`8
#addr 0xf8a0
    #d8 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff
    #d8 0xff, high(8), high(0), high(1), 0xff, high(12), high(4), high(5)
    #d8 0xff, 0xff, high(2), high(3), 0xff, high(15), high(6), high(7)
    #d8 0xff, high(9), high(10), high(11), 0xff, high(13), high(14), 0xff
    #d8 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff
    #d8 0xff, 8, 0, 1, 0xff, 12, 4, 5
    #d8 0xff, 0xff, 2, 3, 0xff, 15, 6, 7
    #d8 0xff, 9, 10, 11, 0xff, 13, 14, 0xff

DECODE_BLOCK:               ; $F8E0
    host
    rts

#addr 0xf934
ENCODE_HEADER:
    host
    rts

#addr 0xf969                ; ends the job with the result in A
END_JOB:
    ldy JOB
    sta jobs, y
    lda IS_ENCODED
    beq .decoded
    jsr DECODE_WRITTEN_BLOCK
.decoded:
    jsr STOP_MOTOR
    ldx job_stack
    txs
    jmp NEXT_JOB

START_MOTOR:                ; $F97E
    host
    rts

#addr 0xf98f
STOP_MOTOR:
    host
    rts

#addr 0xf99c
END_INTERRUPT:
    lda tick_period
    sta tick_count
TEND_MECHANISM:
    host
    lda disk_control
    and #0xfd
    sta disk_control
    rts

#addr 0xfa2e                ; takes one of the steps that were asked for, inwards if they are positive
    ldx #1
    bit STEPS
    bpl .step
    ldx #0xff
.step:
    txa
    eor #0xff
    sec
    adc STEPS
    sta STEPS
    txa
    clc
    adc disk_port
    eor disk_port
    and #3
    eor disk_port
    sta disk_port
    rts

#addr 0xfd9e
    jmp job_done

#addr 0xfdf5
COPY_OVERFLOW:
    host
    rts

#addr 0xfe00                ; sets the head to read
    lda #0
    sta disk_direction
    lda #0xe0
    ora disk_control
    sta disk_control
    rts
