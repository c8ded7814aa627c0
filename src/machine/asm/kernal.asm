; A replacement KERNAL, written to the documented behaviour of the original's entry points.
;
; Only the addresses that programs jump to are fixed. Routines lie wherever there is room,
; from $F800 up. The gaps are JAM opcodes, so entering one is a fault that names its address.

#bankdef kernal { addr = 0xe000, size = 0x2000, outp = 0 }

port_direction  = 0x00
port            = 0x01
io_status       = 0x90
stop_key_row    = 0x91
jiffies         = 0xa0      ; three bytes, the highest first
last_key        = 0xc5
current_key     = 0xcb
memory_bottom   = 0x0281
memory_top      = 0x0283
text_colour     = 0x0286
shift_keys      = 0x028d
IS_PAL          = 0x02a6
IRQ_VECTOR      = 0x0314
brk_vector      = 0x0316
nmi_vector      = 0x0318
screen          = 0x0400
vic             = 0xd000
sid_volume      = 0xd418
colours         = 0xd800
cia1            = 0xdc00
cia2            = 0xdd00

DEFAULT_BRK     = 0xfe66    ; a gap: there is no BASIC to go back to

no_key          = 0x40

#addr 0xe518
    jmp set_up_screen

#addr 0xe544
    jmp clear_screen

#addr 0xe566                ; home: there is no cursor to move
    rts

#addr 0xe5a0
    jmp set_up_video

; ---- The default IRQ handler. Programs join it at each of these addresses.

#addr 0xea31
default_irq:
    jsr 0xffea
    ; $EA34: after the clock. There is no cursor or tape motor to see to, but that takes time.
    ldx #4
.wait:
    dex
    bne .wait
    nop
    jmp scan_and_leave

#addr 0xea61
    jmp scan_and_leave

#addr 0xea7b
scan_and_leave:
    jsr 0xea87
    lda cia1 + 13           ; $EA7E: acknowledge the timer
    pla                     ; $EA81: 22 cycles
    tay
    pla
    tax
    pla
    rti
    jmp scan_keyboard       ; $EA87

; A delay of a millisecond, which keeps X.
#addr 0xeeb3
    txa
    ldx #198
millisecond:
    dex
    bne millisecond
    tax
    rts

; ---- The places that the vectors and the jump table lead to, which programs also call directly.

#addr 0xf13e
    jmp get_key

#addr 0xf1ca                ; CHROUT: there is no screen to print on
    clc
    rts

#addr 0xf69b
    jmp count_jiffy

#addr 0xf6ed
    jmp test_stop_key

; ---- Routines.

#addr 0xf800

; Counts a sixtieth of a second, and starts again after 24 hours ($4F1A00 of them).
count_jiffy:
    ldx #2
.carry:
    inc jiffies, x
    bne .counted
    dex
    bpl .carry
.counted:
    lda jiffies + 2
    cmp #0x01
    lda jiffies + 1
    sbc #0x1a
    lda jiffies
    sbc #0x4f
    bcc .today
    lda #0
    tax
    tay
    jsr store_time
.today:
    lda cia1 + 1
    sta stop_key_row
    ldx #0
    rts

read_time:
    sei
    ldy jiffies
    ldx jiffies + 1
    lda jiffies + 2
    cli
    rts

set_time:
    sei
    jsr store_time
    cli
    rts

store_time:
    sty jiffies
    stx jiffies + 1
    sta jiffies + 2
    rts

; Finds no key down, and leaves the STOP key's row selected.
scan_keyboard:
    ldx #8
.wait:
    dex
    bne .wait
    stx shift_keys
    ldy #no_key
    sty current_key
    sty last_key
    lda #0x7f
    sta cia1
    rts

; Sets Z if STOP is down.
test_stop_key:
    lda stop_key_row
    cmp #0x7f
    rts

; Gives 0: no key is waiting.
get_key:
    lda #0
    clc
    rts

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
    jsr set_up_video
    lda #14
    sta text_colour
clear_screen:
    ldx #250
.next:
    lda #0x20
    sta screen - 1, x
    sta screen + 249, x
    sta screen + 499, x
    sta screen + 749, x
    lda text_colour
    sta colours - 1, x
    sta colours + 249, x
    sta colours + 499, x
    sta colours + 749, x
    dex
    bne .next
    rts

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
    #d8 last_key, no_key, current_key, no_key
    #d8 0xcc, 1                     ; the cursor is off while a program runs
    #d8 0xd2, 0x04, 0xd5, 39        ; the cursor's line, and its last column
    #d8 0xf4, 0xd8                  ; that line's colours
.end:       ; from $0281
    word 0x0800                     ; the bottom
    word 0xa000                     ; and top of memory
    #d8 0, 14, 0, 4, 10             ; time-out, text colour, cursor colour, screen page, key buffer size
.last:

restore_vectors:
    ldx #.end - .defaults - 1
.next:
    lda .defaults, x
    sta IRQ_VECTOR, x
    dex
    bpl .next
    rts
.defaults:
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
.end:

; The host has set IS_PAL. It takes over at READY, where BASIC would start.
#addr 0xfce2
RESET:
    sei
    cld
    ldx #0xff
    txs
    jsr set_up_memory
    jsr restore_vectors
    jsr set_up_video
    jsr set_up_io
READY:

#addr 0xfd15
    jmp restore_vectors

#addr 0xfd50
    jmp set_up_memory

#addr 0xfda3
    jmp set_up_io

; ---- NMI: 7 cycles to the handler, with no register saved.

#addr 0xfe43
nmi_entry:
    sei
    jmp [nmi_vector]
default_nmi:                ; $FE47: turns CIA 2's interrupts off
    pha
    lda #0x7f
    sta cia2 + 13
    bit cia2 + 13
    pla
    rti

#addr 0xfebc                ; the same exit as $EA81
    pla
    tay
    pla
    tax
    pla
    rti

; ---- IRQ and BRK: 29 cycles to the IRQ handler, which finds A, X and Y on the stack.

#addr 0xff48
irq_entry:
    pha
    txa
    pha
    tya
    pha
    tsx
    lda #0x10               ; the break flag, in the status that the processor pushed
    and 0x0104, x
    beq .irq
    jmp [brk_vector]
.irq:
    jmp [IRQ_VECTOR]

#addr 0xff5b
    jmp set_up_screen_and_timer

; ---- The jump table.

#addr 0xff81
    jmp set_up_screen_and_timer ; CINT
    jmp set_up_io           ; IOINIT
    jmp set_up_memory       ; RAMTAS
    jmp restore_vectors     ; RESTOR

#addr 0xff9f
    jmp scan_keyboard       ; SCNKEY

#addr 0xffd2
    jmp [0x0326]            ; CHROUT

#addr 0xffdb
    jmp set_time            ; SETTIM
    jmp read_time           ; RDTIM
    jmp [0x0328]            ; STOP
    jmp [0x032a]            ; GETIN

#addr 0xffea
    jmp count_jiffy         ; UDTIM

; A routine that the host calls returns here, and is stopped before anything is fetched.
#addr 0xfff6
CALL_RETURN:

#addr 0xfffa
    word nmi_entry
    word RESET
    word irq_entry
