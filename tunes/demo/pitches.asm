; The frequency of each note from C0 to B6.
.pitches:
    octave 0
    octave 1
    octave 2
    octave 3
    octave 4
    octave 5
    octave 6
