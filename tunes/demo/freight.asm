; The freight yard's blues, fanfare and sounds.

.tunes:
    tune 9, .melody, .bass, .drums                      ; 1: C major, 4/4, 111 BPM; a step is a triplet eighth
    tune 5, .fanfare_high, .fanfare_middle, .fanfare_low ; 2: C major, 4/4, 150 BPM; a step is a sixteenth
    tune 4, .horn_high, .horn_low, 0                    ; 3
    tune 6, .brakes, 0, .hiss                           ; 4
    tune 2, 0, 0, .points                               ; 5
    tune 4, .tumble, 0, .crash                          ; 6

; The columns are explained in title.asm.
.instruments:
.harmonica = 0
    #d8 pulse, 0x28, 0x98, 14, 0, 0, 6, 0
.low = 1
    #d8 sawtooth, 0x08, 0xa6, 0, 0, 0, 0, 0x60
.hat = 2
    #d8 noise, 0x03, 0x03, 0, 0, 0, 0, 0
.snare = 3
    #d8 noise, 0x07, 0x07, 0, 0, -60, 0, 0
.brass = 4
    #d8 sawtooth, 0x28, 0xa9, 0, 0, 0, 0, 0
.squeal = 5
    #d8 pulse, 0x80, 0x77, 90, 0, -12, 0, 0
.blast = 6
    #d8 noise, 0x0b, 0x0b, 0, 0, -8, 0, 0
.fall = 7
    #d8 pulse, 0x09, 0x09, 60, 0, -50, 0, 0

.melody:
    use .harmonica
    phrase .call
    phrase .answer
    phrase .call, 5
    phrase .answer
    #d8 G(5),3, G(5),2, F(5),1, D(5),3, B(4),3
    #d8 F(5),3, F(5),2, Ds(5),1, C(5),3, A(4),3
    #d8 G(4),1, Bb(4),1, C(5),1, Ds(5),2, C(5),1, C(5),6
    #d8 rest,6, G(4),2, A(4),1, B(4),3
    loop .melody
.call:
    #d8 C(5),3, Ds(5),2, E(5),1, G(5),3, A(5),2, G(5),1
    #d8 Bb(5),3, A(5),2, G(5),1, G(5),3, rest,3
    return
.answer:
    #d8 G(5),1, F(5),1, E(5),1, C(5),3, Bb(4),2, G(4),1, C(5),3
    #d8 C(5),6, rest,6
    return

; Written on C.
.bass:
    use .low
    phrase .walk_up             ; C C C C
    phrase .walk_down
    phrase .walk_up
    phrase .walk_down
    phrase .walk_up, 5          ; F F C C
    phrase .walk_down, 5
    phrase .walk_up
    phrase .walk_down
    phrase .walk_up, 7          ; G F C G
    phrase .walk_up, 5
    phrase .walk_up
    #d8 G(2),3, F(2),3, E(2),3, D(2),3
    loop .bass
.walk_up:
    #d8 C(2),3, E(2),3, G(2),3, A(2),3
    return
.walk_down:
    #d8 Bb(2),3, A(2),3, G(2),3, E(2),3
    return

.drums:
    use .hat
    #d8 B(6),2, B(6),1
    use .snare
    #d8 C(5),2
    use .hat
    #d8 B(6),1
    loop .drums

.fanfare_high:
    use .brass
    #d8 C(5),4, C(5),2, C(5),2, E(5),4, G(5),4, A(5),4, G(5),2, F(5),2, E(5),4, D(5),4, C(5),12
    end
.fanfare_middle:
    use .brass
    #d8 G(4),4, G(4),2, G(4),2, C(5),4, E(5),4, F(5),4, E(5),2, D(5),2, C(5),4, B(4),4, E(4),12
    end
.fanfare_low:
    use .brass
    #d8 C(3),8, C(3),4, E(3),4, F(3),8, G(3),4, G(2),4, C(3),12
    end

.horn_high:
    use .brass
    #d8 Fs(4),6, Ds(4),10
    end
.horn_low:
    use .brass
    #d8 Ds(4),6, B(3),10
    end

.brakes:
    use .squeal
    #d8 A(6),12
    end
.hiss:
    use .blast
    #d8 rest,12, B(6),6
    end

.points:
    use .snare
    #d8 G(5),4, C(4),6
    end

.tumble:
    use .fall
    #d8 C(5),4, G(4),4, E(4),4
    end
.crash:
    use .blast
    #d8 C(5),4, G(4),3, E(4),16
    end
