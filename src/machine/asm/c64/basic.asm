; The C64's entries inside BASIC that are steps of others. Those that the host serves whole are in
; firmware/basic/entries.rs.

#bank basic

#addr 0xa004
    #d "CBMBASIC"

#addr 0xa376
    #d 0x0d0a, "READY.", 0x0d0a00

#addr 0xa3b8                ; opens a gap, once the arrays may end at A and Y
    sta ARRAYS_END
    sty ARRAYS_END + 1
    jmp move_block

#addr 0xa435
    ldx #16                 ; out of memory
#addr 0xa43a
    jmp REPORT_ERROR

#addr 0xa52a                ; after the program's text has changed
    jsr rewind_and_clear
    jsr RELINK              ; $A52D
    jmp MAIN_LOOP

#addr 0xa579
    jmp [basic_vectors + 4]

#addr 0xa677
    jsr 0xa81d              ; RESTORE, and on to empty the stack

#addr 0xa82c                ; the STOP key, which only the statement loop acts on
    jmp 0xffe1

#addr 0xab45
    lda #"?"

#addr 0xabb5
    nop
    nop
    jsr 0xffcc              ; $ABB7
    ldx #0
    stx CHANNEL
    rts

#addr 0xb245
    jmp bad_subscript

#addr 0xb97e
    ldx #15                 ; overflow
    jmp ERROR
bad_subscript:
    ldx #18
    jmp ERROR

#addr 0xbdd7                ; prints the number in the accumulator
    jsr 0xbddf
    jmp print_text

#bank kernal

#addr 0xe0f6
    jmp STORE_NUMBER
io_error:                   ; $E0F9: the KERNAL's error in A becomes BASIC's
    tax
    bne .known
    ldx #30
.known:
    jmp ERROR

; ---- The KERNAL's calls, with that for their errors.

#addr 0xe10c
    jsr 0xffd2
    bcs io_error
    rts

#addr 0xe118
    jsr 0xe4ad
    bcs io_error
    rts
    jsr 0xffc6              ; $E11E
    bcs io_error
    rts
    jsr 0xffe4              ; $E124
    bcs io_error
    rts
    jsr READ_NUMBER         ; $E12A: SYS
    jsr NUMBER_TO_ADDRESS
    jmp SYS                 ; $E130

#addr 0xe159                ; saves the program
    lda #PROGRAM_START
    ldx PROGRAM_END
    ldy PROGRAM_END + 1
    jmp 0xffd8

#addr 0xe16c
    jsr 0xe1d4
    lda 0x0a                ; $E16F: loads, or with $0A set verifies, the file that has been named
    ldx PROGRAM_START
    ldy PROGRAM_START + 1
    jmp CALL_LOAD           ; $E175

#addr 0xe1a7                ; after a LOAD that was typed
    sty PROGRAM_END + 1
    stx PROGRAM_END
    jmp 0xa52a              ; $E1AB

#addr 0xe1b5                ; and after one in a program
    jsr rewind
    jsr RELINK
    jmp 0xa677

#addr 0xe200                ; a comma, and a byte for X
    jsr EXPECT_COMMA
    jmp READ_BYTE
    jsr chrgot              ; $E206: leaves the caller too if the statement has ended
    bne has_more
    pla
    pla
has_more:
    rts
    jsr EXPECT_COMMA        ; $E20E
    jsr chrgot              ; $E211
    bne has_more
    jmp 0xaf08

#addr 0xe257                ; a file's name
    jsr 0xad9e
    jsr 0xb6a3
    jmp 0xffbd

#addr 0xe4ad                ; CHKOUT, which keeps A unless it fails
    pha
    jsr 0xffc9
    bcs .failed
    pla
    rts
.failed:
    tax
    pla
    txa
    rts
