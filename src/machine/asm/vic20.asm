; The VIC-20's ROMs: its chips and its reset, around what it shares with the C64.

is_vic20          = true
basic_rom         = 0xc000
screen_columns    = 22
screen_rows       = 23
first_text_colour = 6
vic               = 0x9000
via1              = 0x9110
via2              = 0x9120
first_port        = via1
KEYBOARD_LINES    = via2
KEYBOARD_SENSE    = via2 + 1
timer_acknowledge = via2 + 4
nmi_control       = via1 + 14

#include "kernal.asm"

#addr 0xe518
    jmp set_up_screen

#addr 0xe5bb
    jmp reset_channels_and_video

#addr 0xe5c3
    jmp set_up_video

#addr 0xf770                ; STOP
    jmp test_stop_key

#addr 0xfd8d
    jmp set_up_memory

#addr 0xfead
default_nmi:                ; turns its source off
    pha
    lda #0x7f
    sta nmi_control
    bit nmi_control
    pla
    rti

DEFAULT_BRK = 0xfed2        ; a gap, so that a crash is reported

#addr 0xfa00

; Sets Z if STOP is down.
test_stop_key:
    lda STOP_KEY_ROW
    cmp #0xfe
    rts

set_up_screen:
    jsr reset_channels_and_video
    lda #first_text_colour
    sta TEXT_COLOUR
    lda #10
    sta KEY_BUFFER_SIZE
    sta cursor_off
    jmp CLEAR_SCREEN

; Sets up both VIAs, and starts the 60 Hz interrupt.
set_up_io:
    ldx #.end - .settings - 3
.next:
    ldy .settings, x
    lda .settings + 1, x
    sta via1, y
    lda .settings + 2, x
    sta via2, y
    dex
    dex
    dex
    bpl .next
    jmp start_jiffy_timer
.settings:  ; register, VIA 1, VIA 2; from the last to the first
    #d8 14,   0x82, 0x00
    #d8 0,    0x00, 0xf7
    #d8 1,    0x00, 0x00
    #d8 2,    0x00, 0xff
    #d8 3,    0x80, 0x00
    #d8 11,   0x40, 0x40
    #d8 12,   0xfe, 0xde
    #d8 14,   0x7f, 0x7f
.end:

start_jiffy_timer:
    ldx IS_PAL
    lda .low, x
    sta via2 + 4
    lda .high, x
    sta via2 + 5
    lda #0xc0
    sta via2 + 14
    rts
; The timer takes two cycles more than it counts.
.low:
    #d8 (17035 - 2) & 0xff, (18472 - 2) & 0xff
.high:
    #d8 (17035 - 2) >> 8, (18472 - 2) >> 8

; Silence, and a text screen at SCREEN_PAGE in the middle of the picture.
set_up_video:
    ldx #14
    lda #0
.clear:
    sta vic, x
    dex
    bpl .clear
    ldx IS_PAL
    lda .left, x
    sta vic
    lda .top, x
    sta vic + 1
    lda #screen_rows * 2
    sta vic + 3
    lda #0x1b               ; white, in a cyan border
    sta vic + 15
    lda SCREEN_PAGE         ; address lines 10 to 12 go to register 5, and line 9 to register 2
    asl a
    asl a
    and #0x70
    ora #0x80
    sta vic + 5
    lda SCREEN_PAGE
    lsr a
    lsr a
    lda #screen_columns * 2
    ror a
    sta vic + 2
    rts
.left:
    #d8 5, 12
.top:
    #d8 25, 38

; Moves BASIC and the screen to suit the RAM that is there.
lay_out_memory:
    ldy #2
    lda #0x20
    jsr .probe
    beq .chosen
    dey
    lda #0x04
    jsr .probe
    beq .chosen
    dey
.chosen:
    lda .bottom, y
    sta memory_bottom + 1
    sta PROGRAM_START + 1
    sta PROGRAM_START + 3
    sta PROGRAM_START + 5
    sta PROGRAM_START + 7
    lda .top, y
    sta memory_top + 1
    sta PROGRAM_START + 9
    sta PROGRAM_START + 13
    lda .screen, y
    sta SCREEN_PAGE
    sta LINE_POINTER + 1
    and #0x03
    ora #0x94
    sta COLOUR_POINTER + 1
    lda #0x4c               ; USR jumps through the first three bytes
    sta 0x00
    rts
; Sets Z if the page in A is RAM, and leaves it as it was.
.probe:
    sta LINE_POINTER + 1
    ldx #0
    lda [LINE_POINTER, x]
    eor #0xff
    sta [LINE_POINTER, x]
    cmp [LINE_POINTER, x]
    php
    eor #0xff
    sta [LINE_POINTER, x]
    plp
    rts
; Pages: unexpanded, with 3 KiB, and with RAM from $2000.
.bottom:
    #d8 0x10, 0x04, 0x12
.top:
    #d8 0x1e, 0x1e, 0x80
.screen:
    #d8 0x1e, 0x1e, 0x10

#include "set_up.asm"

#addr 0xfd22
reset:
    sei
    cld
    ldx #0xff
    txs
    jmp 0xfd2f

#addr 0xfd2f
    jsr set_up_memory
    jsr restore_vectors
    jsr set_up_io
    jsr set_up_screen
    cli
    jmp [basic_rom]
