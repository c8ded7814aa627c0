; The music and effects driver. A part includes it under a label of its own, and then defines
; .tunes and .instruments.
;
; Tracks are read two frames ahead. That leaves time to reset the envelope before each note,
; which otherwise could start up to 33 ms late.

.init:  jmp .reset
.start: jmp .begin              ; A is the tune, from 1
.play:  jmp .frame              ; once a frame

.reset:
    lda #0
    ldx #.variables_end - .variables
..variable:
    sta .variables - 1, x
    dex
    bne ..variable
    ldx #23
..register:
    sta sid, x
    dex
    bpl ..register
    lda #0x1f                   ; low-pass, full volume
    sta sid_volume
    rts

.begin:
    asl a
    asl a
    asl a
    tay
    lda .tunes - 8 + 6, y
    sta .speed
    lda #1
    sta .step_wait
    ldx #0
..voice:
    lda .tunes - 8, y
    sta .track, x
    lda .tunes - 8 + 1, y
    sta .track + 1, x
    lda #1
    sta .steps_left, x
    lda #0
    sta .transpose, x
    iny
    iny
    txa
    clc
    adc #7
    tax
    cpx #21
    bne ..voice
    rts

.frame:
    dec .step_wait
    ldx #14
..voice:
    jsr .sound_voice
    lda .step_wait
    bne ..next
    lda .track + 1, x           ; page 0 marks a voice that has finished
    beq ..next
    dec .steps_left, x
    bne ..next
    jsr .read_track
..next:
    txa
    sec
    sbc #7
    tax
    bpl ..voice
    lda .step_wait
    bne .sweep_filter
    lda .speed
    sta .step_wait

; The cutoff falls from where the last filtered note put it, and stays above the 6581's dull range.
.sweep_filter:
    lda .cutoff
    sta sid_cutoff
    cmp #0x28
    bcc ..done
    sbc #4
    sta .cutoff
..done:
    rts

.next_byte:
    lda .track, x
    sta pointer
    lda .track + 1, x
    sta pointer + 1
    inc .track, x
    bne ..read
    inc .track + 1, x
..read:
    ldy #0
    lda [pointer], y
    rts

; Obeys commands up to the next note or rest.
.read_track:
    jsr .next_byte
    bpl ..note
    cmp #do_phrase
    bcs ..flow
    asl a                       ; an instrument is 8 bytes
    asl a
    asl a
    sta .next_instrument, x
    jmp .read_track
..flow:
    cmp #do_end
    beq ..end
    cmp #do_return
    beq ..return
    sta .command
    jsr .next_byte
    pha
    jsr .next_byte
    pha
    lda .command
    cmp #do_jump
    beq ..go
    jsr .next_byte
    sta .transpose, x
    lda .track, x
    sta .resume, x
    lda .track + 1, x
    sta .resume + 1, x
..go:
    pla
    sta .track + 1, x
    pla
    sta .track, x
    jmp .read_track
..return:
    lda .resume, x
    sta .track, x
    lda .resume + 1, x
    sta .track + 1, x
    lda #0
    sta .transpose, x
    jmp .read_track
..end:
    lda #0
    sta .track + 1, x
    lda #rest
    bne ..queue
..note:
    pha
    jsr .next_byte
    sta .steps_left, x
    pla
    cmp #rest
    beq ..queue
    clc
    adc .transpose, x
    pha
    jsr .release
    lda #0
    sta sid_attack_decay, x
    sta sid_sustain_release, x
    pla
..queue:
    sta .next_note, x
    lda #2
    sta .due, x
    rts

.release:
    lda .waveform, x
    sta sid_control, x
    rts

.sound_voice:
    lda .due, x
    beq .shape
    dec .due, x
    bne .shape
    lda .next_note, x
    cmp #rest
    beq ..rest
    jmp .strike
..rest:
    jsr .release

; Moves the pulse width and the pitch of a note that is sounding.
.shape:
    lda .waveform, x
    beq ..done
    ldy .instrument, x
    lda .width, x
    clc
    adc .instruments + 3, y
    sta .width, x
    bcc ..pitch
    inc .width + 1, x
..pitch:
    inc .age, x
    bne ..chord
    lda #0x80                   ; stay old enough for vibrato
    sta .age, x
..chord:
    lda .instruments + 4, y
    beq ..single
    jmp .arpeggio
..single:
    lda .instruments + 5, y
    bne .bend
    lda .age, x                 ; vibrato waits for a long note, and turns every 4 frames
    cmp #18
    bcc .write_voice
    and #4
    beq ..up
    lda #0
    sec
    sbc .instruments + 6, y
    jmp .bend
..up:
    lda .instruments + 6, y
    jmp .bend
..done:
    rts

; Adds four times A, which is signed, to the frequency.
.bend:
    ldy #0
    cmp #0x80
    bcc ..scale
    dey
..scale:
    sty pointer
    asl a
    rol pointer
    asl a
    rol pointer
    clc
    adc .frequency, x
    sta .frequency, x
    lda pointer
    adc .frequency + 1, x
    sta .frequency + 1, x

.write_voice:
    lda .frequency, x
    sta sid_frequency, x
    lda .frequency + 1, x
    sta sid_frequency + 1, x
    lda .width, x
    sta sid_width, x
    lda .width + 1, x           ; the sweep rises for 4 pages, then starts again
    and #3
    ora #4
    sta sid_width + 1, x
    rts

.strike:
    sta .note, x
    lda #0
    sta .age, x
    sta .width, x
    sta .width + 1, x
    sta .chord_tone, x
    jsr .set_pitch
    ldy .next_instrument, x
    tya
    sta .instrument, x
    lda .voice_bits, x
    eor #0xff
    and .routing
    sta .routing
    lda .instruments + 7, y
    beq ..envelope
    sta .cutoff
    lda .voice_bits, x
    ora .routing
    sta .routing
..envelope:
    lda .routing
    ora #0xa0                   ; resonance
    sta sid_routing
    lda .instruments, y
    sta .waveform, x
    ora #1
    sta sid_control, x
    lda .instruments + 1, y
    sta sid_attack_decay, x
    lda .instruments + 2, y
    sta sid_sustain_release, x
    rts

; Plays the root and the two intervals in A's nibbles, a frame each.
.arpeggio:
    ldy .chord_tone, x
    inc .chord_tone, x
    dey
    beq ..low_nibble
    bpl ..root
    lsr a
    lsr a
    lsr a
    lsr a
..low_nibble:
    and #0x0f
    jmp .set_pitch
..root:
    lda #0
    sta .chord_tone, x

; Sounds the pitch that is A semitones above the note.
.set_pitch:
    clc
    adc .note, x
    asl a
    tay
    lda .pitches, y
    sta .frequency, x
    lda .pitches + 1, y
    sta .frequency + 1, x
    jmp .write_voice
.code_end:

.voice_bits:
    #d8 1, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 4
#include "pitches.asm"

.variables:
.speed:      #d8 0
.step_wait:  #d8 0
.cutoff:     #d8 0
.routing:    #d8 0
.command:    #d8 0
; Each voice has 7 bytes in each of these blocks, so that X indexes them as it does the SID.
.track = $
.resume = $ + 2
.transpose = $ + 4
.steps_left = $ + 5
.due = $ + 6
    #d 0`168
.frequency = $
.width = $ + 2
.note = $ + 4
.age = $ + 5
.chord_tone = $ + 6
    #d 0`168
.waveform = $
.instrument = $ + 1
.next_instrument = $ + 2
.next_note = $ + 3
    #d 0`168
.variables_end:
