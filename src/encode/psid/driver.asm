; The fixed part of the driver that goes into a rip. The exporter adds its tables and a routine
; for each subtune, fills in the operands that are named in capitals, and moves it all to a place
; that the tunes do not reach. An address in the driver is told by its being near ORIGIN.

ORIGIN = 0x8000
#bankdef rip { addr = ORIGIN, outp = 0 }

port = 0x01
irq_vector = 0x0314

; Entered with the subtune in A. Uses no zero page, since that may be among the pieces.
INIT:
    sei
    cld
    tax
STARTS_LOW = $ + 1
    lda 0xffff, x
    sta start + 1
STARTS_HIGH = $ + 1
    lda 0xffff, x
    sta start + 2
    lda irq_vector
    sta players_handler
    lda irq_vector + 1
    sta players_handler + 1
PIECES_LOW = $ + 1
    lda #0
    sta next_byte + 1
PIECES_HIGH = $ + 1
    lda #0
    sta next_byte + 2
    lda #0x34
    sta port

; A piece is a length, then the addresses just below its bytes and their home. Length 0 ends the list.
next_piece:
    jsr next_byte
    tax
    beq start
    jsr next_byte
    sta .from + 1
    jsr next_byte
    sta .from + 2
    jsr next_byte
    sta .to + 1
    jsr next_byte
    sta .to + 2
.from:
    lda 0xffff, x
.to:
    sta 0xffff, x
    dex
    bne .from
    beq next_piece
start:
    jmp 0xffff

next_byte:
    lda 0xffff
    inc next_byte + 1
    bne .done
    inc next_byte + 2
.done:
    rts

; Masks interrupts and clears every other flag, as a recipe's call expects.
CLEAR_FLAGS:
    sta spare
    lda #0x04
    pha
    lda spare
    plp
    rts

call_play:
    lda #0x04
    pha
    lda #0
    tax
    tay
    plp
PLAY_ROUTINE = $ + 1
    jmp 0xffff

; A PSID's play address. The tune keeps its own banking from call to call.
PLAY:
    lda tunes_port
    sta port
    jsr call_play
; Also ends a PSID's init. A game's routines may have hooked the interrupt that the player needs.
LEAVE:
    sei
    cld
    lda port
    sta tunes_port
    lda #0x37
    sta port
    lda players_handler
    sta irq_vector
    lda players_handler + 1
    sta irq_vector + 1
    rts

; An RSID polls CIA 1's timer A, and so needs no vector and leaves NMIs alone.
PLAY_FOR_EVER:
    jsr call_play
    sei
.wait:
    lda 0xdc0d
    lsr a
    bcc .wait
    bcs PLAY_FOR_EVER

; Waits for the raster to pass the bottom of the frame X times.
WAIT_FRAMES:
    bit 0xd011
    bpl WAIT_FRAMES
.low:
    bit 0xd011
    bmi .low
    dex
    bne WAIT_FRAMES
    rts

VARIABLES:
tunes_port:
    #d8 0
players_handler:
    #d8 0, 0
spare:
    #d8 0
; The stack pointer, and the three bytes under a jump that ends a run.
SAVED:
    #d8 0, 0, 0, 0
