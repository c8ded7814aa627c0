; An unpacker of our own for the packed files of World Games, with the entry and exit of the game's.
; It first moves the packed file, of at most 8 KB, out of the way of every destination.

#bankdef code { addr = 0xd000, size = 0x100, outp = 0, fill = true }

source = 0xb0
target = 0xb2
end_code = 0xb4
entry = 0xb8                    ; the chunk's place in the header
moved = 0xe000
is_code = 0xd100
firsts = 0xd200
seconds = 0xd300

unpack:
    lda 0xb9                    ; the other entry conditions
    eor #0xfc
    ora 0xbd
    bne unpack
    lda 0xbe
    cmp #2
    bne unpack
    ldy #0
    sty source
    sty target
    lda #0x10
    sta source + 1
    lda #0xe0
    sta target + 1
.move:
    lda [source], y
    sta [target], y
    iny
    bne .move
    inc source + 1
    inc target + 1
    bne .move
.chunk:
    ldx entry
    lda moved + 4, x
    sta target + 1
    jsr aim
    tya
    tax
.clear:
    sta is_code, x
    inx
    bne .clear
    jsr next
    sta end_code
.pair:
    jsr next
    cmp end_code
    beq .data
    tax
    inc is_code, x
    jsr next
    sta firsts, x
    jsr next
    sta seconds, x
    jmp .pair
.data:
    ldx entry
    inx
    inx
    jsr aim
.byte:
    jsr next
    cmp end_code
    beq .done
    jsr expand
    jmp .byte
.done:
    lda entry
    sec
    sbc #5
    sta entry
    bcs .chunk
    jmp 0x090c

; Points the source at what the header's word X names.
aim:
    lda moved, x
    sta source
    lda moved + 1, x
    clc
    adc #0xd0
    sta source + 1
    rts

next:
    lda [source], y
    inc source
    bne .done
    inc source + 1
.done:
    rts

expand:
    tax
    lda is_code, x
    beq .plain
    lda seconds, x
    pha
    lda firsts, x
    jsr expand
    pla
    jmp expand
.plain:
    txa
    sta [target], y
    inc target
    bne .done
    inc target + 1
.done:
    rts
