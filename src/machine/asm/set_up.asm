; The routines that set up the screen, the variables and the vectors.

reset_channels_and_video:
    lda #0
    sta INPUT_DEVICE
    lda #3
    sta OUTPUT_DEVICE
    jmp either(0xe5a8, 0xe5c3)

; Clears pages 0, 2 and 3, all but the television standard, and fills in the system's variables.
set_up_memory:
    ldy IS_PAL
    lda #0
    tax
.clear:
    sta 0x0200, x
    sta 0x0300, x
    cpx #2
    bcc .spared
    sta 0x00, x
.spared:
    inx
    bne .clear
    sty IS_PAL
.next:
    ldy .zero_page, x
    lda .zero_page + 1, x
    sta 0x0000, y
    inx
    inx
    cpx #.end - .zero_page
    bne .next
    ldx #.last - .end - 1
.copy:
    lda .end, x
    sta memory_bottom, x
    dex
    bpl .copy
#if is_vic20
{
    jmp lay_out_memory
}
#else
{
    rts
}
.zero_page: ; address, value
    #d8 0x2b, 0x01, 0x2c, 0x08      ; BASIC's text starts at $0801,
    #d8 0x2d, 0x03, 0x2e, 0x08      ; and is empty: variables,
    #d8 0x2f, 0x03, 0x30, 0x08      ; arrays
    #d8 0x31, 0x03, 0x32, 0x08      ; and free memory follow at $0803
    #d8 0x34, 0xa0, 0x38, 0xa0      ; strings and BASIC's memory end at $A000
    #d8 STOP_KEY_ROW, 0xff
    #d8 0x9a, 3                     ; output goes to the screen
    #d8 0xb2, 0x3c, 0xb3, 0x03      ; the tape buffer
    #d8 0xba, 8                     ; the last device used
    #d8 LAST_KEY, NO_KEY, CURRENT_KEY, NO_KEY
    #d8 0xcc, 1                     ; the cursor is off while a program runs
    #d8 0xd2, 0x04, 0xd5, screen_columns - 1 ; the cursor's line, and its last column
    #d8 0xf4, 0xd8                  ; that line's colours
.end:       ; from $0281
    word 0x0800                     ; the bottom
    word 0xa000                     ; and top of memory
    #d8 0, first_text_colour, 0, 4, 10 ; time-out, text colour, cursor colour, screen page, key buffer size
.last:

; Reads the vectors into the table at X and Y if carry is set, and otherwise sets them from it.
move_vectors:
    stx LOAD_START
    sty LOAD_START + 1
    ldy #31
.next:
    lda IRQ_VECTOR, y
    bcs .store
    lda [LOAD_START], y
    sta IRQ_VECTOR, y
.store:
    sta [LOAD_START], y
    dey
    bpl .next
    rts

; The short way up, with IS_PAL set by the host, which takes over at READY.
POWER_ON:
    sei
    cld
    ldx #0xff
    txs
    jsr set_up_memory
    jsr restore_vectors
    jsr set_up_video
    jsr set_up_io
READY:
    host

restore_vectors:
    ldx #31
.next:
    lda default_vectors, x
    sta IRQ_VECTOR, x
    dex
    bpl .next
    rts

#addr either(0xfd15, 0xfd52)
    jmp restore_vectors

#addr either(0xfd19, 0xfd56)                ; RESTOR from the table at X and Y
    clc
    jmp move_vectors

#addr either(0xfd30, 0xfd6d)
default_vectors:
    word default_irq
    word DEFAULT_BRK    ; BRK
    word default_nmi
    word either(0xf34a, 0xf40a)     ; OPEN
    word either(0xf291, 0xf34a)     ; CLOSE
    word either(0xf20e, 0xf2c7)     ; CHKIN
    word either(0xf250, 0xf309)     ; CHKOUT
    word either(0xf333, 0xf3f3)     ; CLRCHN
    word either(0xf157, 0xf20e)     ; CHRIN
    word either(0xf1ca, 0xf27a)     ; CHROUT
    word either(0xf6ed, 0xf770)     ; STOP
    word either(0xf13e, 0xf1f5)     ; GETIN
    word either(0xf32f, 0xf3ef)     ; CLALL
    word DEFAULT_BRK    ; the user's own
    word either(0xf4a5, 0xf549)     ; LOAD
    word either(0xf5ed, 0xf685)     ; SAVE

#addr either(0xfda3, 0xfdf9)
    jmp set_up_io

#addr either(0xfddd, 0xfe39)
    jmp start_jiffy_timer
