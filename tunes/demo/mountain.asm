; The mountain line's waltz and sounds.

.tunes:
    tune 5, .melody, .bass, .backing            ; 1: G major, 3/4, 150 BPM; a step is a sixteenth
    tune 3, .whistle_high, .whistle_low, 0      ; 2
    tune 2, 0, 0, .pulling_away                 ; 3
    tune 5, .station_bell, 0, 0                 ; 4
    tune 10, 0, .tunnel, 0                      ; 5

; The columns are explained in title.asm.
.instruments:
.flute = 0
    #d8 triangle, 0x29, 0xd8, 0, 0, 0, 8, 0
.low = 1
    #d8 pulse, 0x09, 0x98, 24, 0, 0, 0, 0x50
.minor = 2
    #d8 pulse, 0x08, 0x35, 32, 0x37, 0, 0, 0
.major = 3
    #d8 pulse, 0x08, 0x35, 32, 0x47, 0, 0, 0
.whistle = 4
    #d8 triangle, 0x60, 0xf8, 0, 0, 2, 0, 0
.steam = 5
    #d8 noise, 0x28, 0x08, 0, 0, -20, 0, 0x90
.bell = 6
    #d8 triangle, 0x0a, 0x0a, 0, 0, 0, 0, 0
.roar = 7
    #d8 noise, 0xa0, 0xfa, 0, 0, -3, 0, 0xf0

.melody:
    use .flute
    #d8 D(5),8, B(4),4
    #d8 G(5),8, Fs(5),2, E(5),2
    #d8 D(5),4, Fs(5),4, A(4),4
    #d8 C(5),12
    #d8 C(5),8, A(4),4
    #d8 Fs(5),8, E(5),2, D(5),2
    #d8 B(4),4, D(5),4, G(4),4
    #d8 B(4),12
    #d8 D(5),8, B(4),4
    #d8 G(5),8, A(5),2, B(5),2
    #d8 C(6),4, G(5),4, E(5),4
    #d8 A(5),8, E(5),4
    #d8 D(5),4, G(5),4, B(5),4
    #d8 A(5),6, G(5),2, Fs(5),4
    #d8 G(5),12
    #d8 rest,4, A(4),4, C(5),4
    loop .melody

.bass:
    use .low
    #d8 G(2),4, rest,8, D(2),4, rest,8, D(2),4, rest,8, A(2),4, rest,8
    #d8 Fs(2),4, rest,8, D(2),4, rest,8, G(2),4, rest,8, D(2),4, E(2),4, Fs(2),4
    #d8 G(2),4, rest,8, B(2),4, rest,8, C(3),4, rest,8, A(2),4, rest,8
    #d8 D(2),4, rest,8, D(2),4, rest,8, G(2),4, rest,8, D(2),4, rest,8
    loop .bass

; Written on G.
.backing:
    use .major
    phrase .offbeats            ; G G D D
    phrase .offbeats
    phrase .offbeats, -5
    phrase .offbeats, -5
    phrase .offbeats, -5        ; D D G G
    phrase .offbeats, -5
    phrase .offbeats
    phrase .offbeats
    phrase .offbeats            ; G G C Am
    phrase .offbeats
    phrase .offbeats, 5
    use .minor
    phrase .offbeats, 2
    use .major
    phrase .offbeats            ; G D G D
    phrase .offbeats, -5
    phrase .offbeats
    phrase .offbeats, -5
    loop .backing
.offbeats:
    #d8 rest,4, G(3),2, rest,2, G(3),2, rest,2
    return

.whistle_high:
    use .whistle
    #d8 G(5),5, rest,2, G(5),16
    end
.whistle_low:
    use .whistle
    #d8 E(5),5, rest,2, E(5),16
    end

.pulling_away:
    use .steam
    #d8 C(5),18, A(4),16, C(5),14, A(4),12, D(5),10, B(4),9, D(5),8, B(4),7
    #d8 E(5),6, C(5),6, E(5),5, C(5),5, E(5),5, C(5),8
    end

.station_bell:
    use .bell
    #d8 A(6),3, A(6),3, A(6),12
    end

.tunnel:
    use .roar
    #d8 C(4),8
    end
