; The anthem player: three voices that move together, a row at a time. It shares no code with
; the driver, and takes its tune in X.

.init:  jmp .reset
.start: jmp .begin              ; X is the anthem, from 0
.play:  jmp .frame              ; once a frame

.row = 0xfd

.reset:
    lda #0
    sta .row + 1                ; page 0 means that nothing plays
    ldx #23
..register:
    sta sid, x
    dex
    bpl ..register
    ldy #2
..voice:
    ldx .voices, y
    lda #0x06
    sta sid_width + 1, x
    lda #0x49                   ; the attack is no faster than the release, so no note starts late
    sta sid_attack_decay, x
    lda .sustains, y
    sta sid_sustain_release, x
    dey
    bpl ..voice
    lda #15
    sta sid_volume
    rts

.begin:
    lda .speeds, x
    sta .speed
    txa
    asl a
    tax
    lda .anthems, x
    sta .row
    lda .anthems + 1, x
    sta .row + 1
    lda #1
    sta .wait
    rts

.frame:
    lda .row + 1
    beq ..done
    dec .wait
    beq .next_row
    lda .wait
    cmp #2
    bne ..done
    ldy #2                      ; a short breath, for each voice that is about to move
..voice:
    lda [.row], y
    beq ..held
    ldx .voices, y
    lda .waveforms, y
    sta sid_control, x
..held:
    dey
    bpl ..voice
..done:
    rts

.next_row:
    ldy #3
    lda [.row], y
    beq .finish
    tax
    lda #0
    clc
..multiply:
    adc .speed
    dex
    bne ..multiply
    sta .wait
    dey
..voice:
    lda [.row], y
    beq ..held
    asl a
    tax
    lda .pitches + 1, x
    pha
    lda .pitches, x
    ldx .voices, y
    sta sid_frequency, x
    pla
    sta sid_frequency + 1, x
    lda .waveforms, y
    ora #1
    sta sid_control, x
..held:
    dey
    bpl ..voice
    lda .row
    clc
    adc #4
    sta .row
    bcc ..done
    inc .row + 1
..done:
    rts

.finish:
    sta .row + 1
    lda #0x09                   ; let the last chord ring
    sta sid_sustain_release
    sta sid_sustain_release + 7
    sta sid_sustain_release + 14
    rts
.code_end:

.voices:    #d8 0, 7, 14
.waveforms: #d8 pulse, sawtooth, sawtooth
.sustains:  #d8 0x94, 0x64, 0x84
.speed:     #d8 0
.wait:      #d8 0
#include "pitches.asm"
