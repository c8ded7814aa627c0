; The title screen's theme and sounds.

.tunes:
    tune 6, .melody, .bass, .backing    ; 1: A minor, 4/4, 125 BPM; a step is a sixteenth
    tune 4, .chime_high, .chime_low, 0  ; 2
    tune 2, .blip, 0, 0                 ; 3

; Waveform, attack and decay, sustain and release, pulse sweep, arpeggio, slide, vibrato, and the
; cutoff that a filtered note starts at.
.instruments:
.lead = 0
    #d8 pulse, 0x19, 0xaa, 10, 0, 0, 7, 0
.low = 1
    #d8 sawtooth, 0x09, 0xba, 0, 0, 0, 0, 0x70
.minor = 2
    #d8 pulse, 0x08, 0x5a, 40, 0x37, 0, 0, 0
.major = 3
    #d8 pulse, 0x08, 0x5a, 40, 0x47, 0, 0, 0
.hat = 4
    #d8 noise, 0x02, 0x02, 0, 0, 0, 0, 0
.snare = 5
    #d8 noise, 0x07, 0x07, 0, 0, -60, 0, 0
.bell = 6
    #d8 triangle, 0x0a, 0x0a, 0, 0, 0, 0, 0
.tick = 7
    #d8 pulse, 0x05, 0x05, 0, 0, 0, 0, 0

.melody:
    use .lead
    #d8 rest,32
    phrase .verse
    #d8 A(4),12, rest,4
    #d8 A(5),6, G(5),2, F(5),4, C(5),4
    #d8 G(5),6, F(5),2, D(5),4, B(4),4
    #d8 E(5),2, G(5),2, B(5),6, A(5),2, G(5),4
    #d8 A(5),4, E(5),12
    #d8 F(5),6, E(5),2, D(5),4, A(4),4
    #d8 B(4),2, D(5),2, G(5),6, F(5),2, D(5),4
    #d8 E(5),4, G(5),4, C(6),8
    #d8 B(5),6, Gs(5),2, E(5),4, D(5),4
    phrase .verse
    #d8 A(5),16
    end
.verse:
    #d8 E(5),6, D(5),2, C(5),4, A(4),4
    #d8 A(4),2, C(5),2, F(5),6, E(5),2, C(5),4
    #d8 E(5),6, D(5),2, C(5),4, G(4),4
    #d8 B(4),2, C(5),2, D(5),12
    #d8 E(5),6, D(5),2, C(5),4, A(4),4
    #d8 A(4),2, C(5),2, F(5),6, G(5),2, A(5),4
    #d8 Gs(5),6, E(5),2, D(5),4, B(4),4
    return

; The bass and the backing are written on A, and moved to each bar's chord.
.bass:
    use .low
    phrase .wheels              ; Am E
    phrase .wheels, 7
    phrase .wheels              ; Am F C G
    phrase .wheels, 8
    phrase .wheels, 3
    phrase .wheels, 10
    phrase .wheels              ; Am F E Am
    phrase .wheels, 8
    phrase .wheels, 7
    phrase .wheels
    phrase .wheels, 8           ; F G Em Am
    phrase .wheels, 10
    phrase .wheels, 7
    phrase .wheels
    phrase .wheels, 5           ; Dm G C E
    phrase .wheels, 10
    phrase .wheels, 3
    phrase .wheels, 7
    phrase .wheels              ; Am F C G
    phrase .wheels, 8
    phrase .wheels, 3
    phrase .wheels, 10
    phrase .wheels              ; Am F E Am
    phrase .wheels, 8
    phrase .wheels, 7
    #d8 A(1),16
    end
.wheels:
    #d8 A(1),4, A(2),2, A(1),2, A(1),2, A(2),2, E(2),2, A(2),2
    return

.backing:
    phrase .minor_bar
    phrase .major_bar, -5
    phrase .minor_bar
    phrase .major_bar, -4
    phrase .major_bar, 3
    phrase .major_bar, -2
    phrase .minor_bar
    phrase .major_bar, -4
    phrase .major_bar, -5
    phrase .minor_bar
    phrase .major_bar, -4
    phrase .major_bar, -2
    phrase .minor_bar, -5
    phrase .minor_bar
    phrase .minor_bar, 5
    phrase .major_bar, -2
    phrase .major_bar, 3
    phrase .major_bar, -5
    phrase .minor_bar
    phrase .major_bar, -4
    phrase .major_bar, 3
    phrase .major_bar, -2
    phrase .minor_bar
    phrase .major_bar, -4
    phrase .major_bar, -5
    use .minor
    #d8 A(3),16
    end
.minor_bar:
    use .minor
    #d8 A(3),4
    use .snare
    #d8 C(5),2
    use .minor
    #d8 A(3),4, A(3),2
    use .snare
    #d8 C(5),2
    use .hat
    #d8 F(6),2
    return
.major_bar:
    use .major
    #d8 A(3),4
    use .snare
    #d8 C(5),2
    use .major
    #d8 A(3),4, A(3),2
    use .snare
    #d8 C(5),2
    use .hat
    #d8 F(6),2
    return

.chime_high:
    use .bell
    #d8 C(6),4, G(6),12
    end
.chime_low:
    use .bell
    #d8 rest,2, E(6),4, C(5),10
    end

.blip:
    use .tick
    #d8 E(5),3, A(5),4
    end
