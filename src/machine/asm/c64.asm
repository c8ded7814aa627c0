; The C64's ROMs: its chips and its reset, around what it shares with the VIC-20.

is_vic20          = false
basic_rom         = 0xa000
screen_columns    = 40
screen_rows       = 25
first_text_colour = 14
vic               = 0xd000
sid_volume        = 0xd418
cia1              = 0xdc00
cia2              = 0xdd00
first_port        = cia1
KEYBOARD_LINES    = cia1
KEYBOARD_SENSE    = cia1 + 1
timer_acknowledge = cia1 + 13
nmi_control       = cia2 + 13

#include "kernal.asm"
#include "tape.asm"

#addr 0xfa00

; Silences both CIAs and the SID, sets up the ports, and starts the 60 Hz interrupt.
set_up_io:
    ldx #0
.next:
    ldy cia_settings, x
    lda cia_settings + 1, x
    sta cia1, y
    lda cia_settings + 2, x
    sta cia2, y
    inx
    inx
    inx
    cpx #cia_settings.end - cia_settings
    bne .next
    lda #0
    sta sid_volume
set_up_port:
    lda #0xe7
    sta port
    lda #0x2f
    sta port_direction
    jmp start_jiffy_timer
cia_settings:  ; register, CIA 1, CIA 2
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
    lda jiffy_periods, x
    sta cia1 + 4
    lda jiffy_periods + 1, x
    sta cia1 + 5
run_jiffy_timer:
    lda #0x81
    sta cia1 + 13
    lda #0x11
    sta cia1 + 14
    rts
jiffy_periods:
    word 0x4295
    word 0x4025

; What a .sid file needs of the video chip: a text screen, and the raster interrupt set to line $137 but off.
set_up_video:
    ldx #0x2f
    lda #0
.clear:
    sta vic - 1, x          ; its dummy read misses the chip, and so is no look at the collisions
    dex
    bne .clear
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

; Where this lies decides the page crossings of POWER_ON, and so the cycle at which every tune starts.
#addr 0xfaaf
#include "set_up.asm"
#include "c64/editor.asm"
#include "c64/files.asm"
#include "c64/reset.asm"
#include "c64/basic.asm"
