; Calls a .sid file's init and play routines. The host copies it to a free place and fills in
; the operands that are named in capitals, so those names are offsets from its start.
;
; The NOPs give init and play the cycles that they have in sidplayfp, and leave the idle loop in the
; same phase.

#bankdef driver { addr = 0, outp = 0 }

; Entered with init's registers, flags and bank already set.
INIT = $ + 1
    jsr 0
    ; $37 after a PSID with a play routine, so that interrupts reach the KERNAL. Otherwise the
    ; host points this store at the byte before it, and the tune keeps the bank that it chose.
    pha
SPARE = $ + 1
    lda #0x37
BANK_TARGET = $ + 1
    #d8 0x8d, 0x01, 0x00    ; sta $0001, as an absolute address
    pla
    nop
    nop
    cli
IDLE:
IDLE_TARGET = $ + 1
    jmp 0

; Reached through $0314. Here the host stacks the bank, and above it four bytes that lead to RESUME.
INTERRUPT:
    nop
PLAY_BANK = $ + 1
    lda #0
    sta 0x01
    lda #0
PLAY = $ + 1
    jsr 0
    pla
    rti
RESUME:
    nop
    pla
    sta 0x01
    lda #0xff
    sta 0xd019
    lda 0xdc0d
    pla
    tay
    pla
    tax
    pla
    rti
