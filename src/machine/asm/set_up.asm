; Reset, and the routines that set up the chips, the variables and the vectors.

#addr 0xfa00

; Silences both CIAs and the SID, sets up the ports, and starts the 60 Hz interrupt.
set_up_io:
    ldx #0
.next:
    ldy .settings, x
    lda .settings + 1, x
    sta cia1, y
    lda .settings + 2, x
    sta cia2, y
    inx
    inx
    inx
    cpx #.end - .settings
    bne .next
    lda #0
    sta sid_volume
    lda #0xe7
    sta port
    lda #0x2f
    sta port_direction
    jmp start_jiffy_timer
.settings:  ; register, CIA 1, CIA 2
    #d8 13,   0x7f, 0x7f
    #d8 14,   0x08, 0x08
    #d8 15,   0x08, 0x08
    #d8 0,    0x7f, 0x17
    #d8 2,    0xff, 0x3f
    #d8 3,    0x00, 0x00
.end:

start_jiffy_timer:
    ldx IS_PAL
    beq .chosen
    ldx #2
.chosen:
    lda .periods, x
    sta cia1 + 4
    lda .periods + 1, x
    sta cia1 + 5
    lda #0x81
    sta cia1 + 13
    lda #0x11
    sta cia1 + 14
    rts
.periods:
    word 0x4295
    word 0x4025

; A text screen at $0400, no sprites, and the raster interrupt set to line $137 but off.
set_up_video:
    ldx #0x2e
    lda #0
.clear:
    sta vic, x
    dex
    bpl .clear
    ldx #.end - .settings - 2
.next:
    ldy .settings, x
    lda .settings + 1, x
    sta vic, y
    dex
    dex
    bpl .next
    rts
.settings:  ; register, value
    #d8 0x19, 0x0f
    #d8 0x11, 0x9b
    #d8 0x12, 0x37
    #d8 0x16, 0x08
    #d8 0x18, 0x14
    #d8 0x20, 14
    #d8 0x21, 6
.end:

set_up_screen_and_timer:
    jsr start_jiffy_timer
set_up_screen:
    jsr reset_channels_and_video
    lda #14
    sta TEXT_COLOUR
    lda #10
    sta KEY_BUFFER_SIZE
    sta cursor_off
    jmp CLEAR_SCREEN

reset_channels_and_video:
    lda #0
    sta INPUT_DEVICE
    lda #3
    sta OUTPUT_DEVICE
    jmp set_up_video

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
    rts
.zero_page: ; address, value
    #d8 0x2b, 0x01, 0x2c, 0x08      ; BASIC's text starts at $0801,
    #d8 0x2d, 0x03, 0x2e, 0x08      ; and is empty: variables,
    #d8 0x2f, 0x03, 0x30, 0x08      ; arrays
    #d8 0x31, 0x03, 0x32, 0x08      ; and free memory follow at $0803
    #d8 0x34, 0xa0, 0x38, 0xa0      ; strings and BASIC's memory end at $A000
    #d8 stop_key_row, 0xff
    #d8 0x9a, 3                     ; output goes to the screen
    #d8 0xb2, 0x3c, 0xb3, 0x03      ; the tape buffer
    #d8 0xba, 8                     ; the last device used
    #d8 LAST_KEY, NO_KEY, CURRENT_KEY, NO_KEY
    #d8 0xcc, 1                     ; the cursor is off while a program runs
    #d8 0xd2, 0x04, 0xd5, 39        ; the cursor's line, and its last column
    #d8 0xf4, 0xd8                  ; that line's colours
.end:       ; from $0281
    word 0x0800                     ; the bottom
    word 0xa000                     ; and top of memory
    #d8 0, 14, 0, 4, 10             ; time-out, text colour, cursor colour, screen page, key buffer size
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

; Sets Z if a cartridge asks to be started.
find_cartridge:
    ldx #0xfb
.next:
    lda 0x8004 - 0xfb, x
    eor .signature - 0xfb, x
    bne .done
    inx
    bne .next
.done:
    rts
.signature:
    #d8 "C" + 0x80, "B" + 0x80, "M" + 0x80, "8", "0"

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

; Cartridges join the reset at each of its calls.
#addr 0xfce2
reset:
    sei
    cld
    ldx #0xff
    txs
    jsr 0xfd02
    bne .no_cartridge
    jmp [0x8000]
.no_cartridge:
    stx vic + 0x16          ; $FCEF
    jsr 0xff84
    jsr 0xff87
    jsr 0xff8a
    jsr 0xff81
    cli
    jmp [0xa000]
    jmp find_cartridge      ; $FD02

#addr 0xfd15
    jmp restore_vectors

#addr 0xfd1a
    jmp move_vectors

#addr 0xfd30
default_vectors:
    word default_irq
    word DEFAULT_BRK    ; BRK
    word default_nmi
    word 0xf34a     ; OPEN
    word 0xf291     ; CLOSE
    word 0xf20e     ; CHKIN
    word 0xf250     ; CHKOUT
    word 0xf333     ; CLRCHN
    word 0xf157     ; CHRIN
    word 0xf1ca     ; CHROUT
    word 0xf6ed     ; STOP
    word 0xf13e     ; GETIN
    word 0xf32f     ; CLALL
    word DEFAULT_BRK    ; the user's own
    word 0xf4a5     ; LOAD
    word 0xf5ed     ; SAVE

#addr 0xfd50
    jmp set_up_memory

#addr 0xfda3
    jmp set_up_io

#addr 0xfddd
    jmp start_jiffy_timer

#addr 0xff5b
    jmp set_up_screen_and_timer
