; The C64's reset and NMI, and the places at which programs join them.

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

#addr 0xfd10
cartridge_signature:
    #d8 "C" + 0x80, "B" + 0x80, "M" + 0x80, "8", "0"

; ---- RAMTAS. Its test of memory takes seconds, so quick resets clear the pages themselves and join its end.

#addr 0xfd50
test_memory:
    jmp clear_and_find_top
    jmp clear_and_find_top  ; $FD53

#addr 0xfd5f
    jmp place_tape_buffer

#addr 0xfd67
    nop
    jmp find_top            ; $FD68

#addr 0xfd88                ; the top's low byte is in Y, and its page at $C2
    tya
    tax
    ldy 0xc2
set_top:                    ; $FD8C: in X and Y
    clc
    jsr write_top           ; $FD8D
    lda #8                  ; $FD90
    sta memory_bottom + 1
    lda #4                  ; $FD95
    sta SCREEN_PAGE
    rts

; ---- IOINIT, whose earlier steps do no harm where a program means to skip them.

#addr 0xfdae
    jmp set_up_io

#addr 0xfdbc
    jmp set_up_io

#addr 0xfdd5
    jmp set_up_port

#addr 0xfdf3                ; the timer's high byte is in A
    sta cia1 + 5
    jmp run_jiffy_timer

; ---- The default NMI handler. With no RESTORE key and no RS-232, it turns its source off.

#addr 0xfe47
default_nmi:
    pha
    txa
    pha
    tya
    pha
    lda #0x7f               ; $FE4C
    sta nmi_control
    ldy nmi_control         ; $FE51
    bmi end_nmi
    jmp offer_to_cartridge  ; $FE56

#addr 0xfe5e
restore_key:
    jsr read_stop_row
    jsr 0xffe1              ; $FE61
    bne end_nmi
DEFAULT_BRK:                ; $FE66: a fault after a BRK, and otherwise the warm start
    host
    nop
    nop
    jsr 0xfda3              ; $FE69
    jsr set_up_screen       ; $FE6C
    jmp [0xa002]            ; $FE6F
end_nmi:                    ; $FE72
    jmp 0xfebc

#addr 0xfeb6
    jmp 0xfebc

#addr 0xff43                ; the IRQ handler, with the address to return to on the stack
    php
    pla
    and #0xef
    pha

; ---- CINT. The raster interrupt is set to a line that only a PAL picture has, so after a frame
; its latch tells the standard. Clearing the screen takes longer than that.

#addr 0xff5b
set_up_screen_and_timer:
    jmp set_up_and_measure
.wait:                      ; $FF5E
    lda vic + 0x12
    bne .wait
note_standard:              ; $FF63
    lda #1
    and vic + 0x19
    sta IS_PAL
    jmp start_jiffy_timer   ; $FF6B
    jmp run_jiffy_timer     ; $FF6E

#addr 0xff80
    #d8 3                   ; the KERNAL's revision
    jmp set_up_screen_and_timer ; CINT
    jmp set_up_io           ; IOINIT
    jmp test_memory         ; RAMTAS

; ---- What these lead to.

#addr 0xfed6

; Sets Z if a cartridge asks to be started.
find_cartridge:
    ldx #0xfb
.next:
    lda 0x8004 - 0xfb, x
    eor cartridge_signature - 0xfb, x
    bne .done
    inx
    bne .next
.done:
    rts

offer_to_cartridge:
    jsr find_cartridge
    bne .none
    jmp [0x8002]
.none:
    jmp restore_key

clear_and_find_top:
    jsr set_up_memory
place_tape_buffer:
    lda #0x3c
    sta 0xb2
    lda #0x03
    sta 0xb3
; Memory ends at the first ROM, which is a cartridge's at $8000 or else BASIC.
find_top:
    ldy #0x80
    lda 0x8000
    tax
    eor #0xff
    sta 0x8000
    cmp 0x8000
    bne .found
    ldy #0xa0
.found:
    stx 0x8000
    ldx #0
    jmp set_top

set_up_and_measure:
    jsr set_up_screen
    jmp note_standard

; Two bytes of the original's code happen to spell $8009, where most cartridges begin. Cartridges
; that were moved to disk jump through them, to hide where they go.
#addr 0xfc2a
    word 0x8009

; The way to READY for a program that the host starts. Profiles count cycles from there, so its
; timing must never change, which is why it has idle jumps. The host takes the variables that it
; leaves out from a whole reset.
#addr 0xfc30
START_UP:
    sei
    cld
    ldx #0xff
    txs
    jsr 0xfd02
    bne .go
.go:
    stx vic + 0x16
    jsr 0xff84
    jsr .memory
    jsr 0xff8a
    jsr .screen
    cli
    jmp [0xa000]
.memory:
    jmp set_up_memory
.screen:
    jmp .timer
.timer:
    jsr start_jiffy_timer
    jmp .editor
.editor:
    jsr .channels
    lda #first_text_colour
    sta TEXT_COLOUR
    lda #10
    sta KEY_BUFFER_SIZE
    sta cursor_off
    jmp CLEAR_SCREEN
.channels:
    lda #0
    sta INPUT_DEVICE
    lda #3
    sta OUTPUT_DEVICE
    jmp set_up_video
