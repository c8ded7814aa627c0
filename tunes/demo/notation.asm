; How the music is written down.

; A note is its number of semitones above C0: A(4) is 440 Hz, and Fs is F sharp.
#fn C(octave) => 12 * octave + 0
#fn Cs(octave) => 12 * octave + 1
#fn D(octave) => 12 * octave + 2
#fn Ds(octave) => 12 * octave + 3
#fn E(octave) => 12 * octave + 4
#fn F(octave) => 12 * octave + 5
#fn Fs(octave) => 12 * octave + 6
#fn G(octave) => 12 * octave + 7
#fn Gs(octave) => 12 * octave + 8
#fn A(octave) => 12 * octave + 9
#fn Bb(octave) => 12 * octave + 10
#fn B(octave) => 12 * octave + 11

; A track is a list of notes and rests, each followed by its length in steps, and of the commands below.
rest = 0x60
first_instrument = 0x80
do_phrase = 0xfc
do_return = 0xfd
do_jump = 0xfe
do_end = 0xff

; In an anthem's row: this voice holds its note.
hold = 0

#fn halved(frequency, times) => $le(((2 * frequency >> times) + 1 >> 1)`16)

#ruledef
{
    use {instrument} => (first_instrument + instrument)`8
    ; Plays a phrase, moved by some semitones. Phrases do not nest.
    phrase {address: u16}, {semitones: s8} => do_phrase`8 @ $le(address) @ semitones
    phrase {address: u16} => do_phrase`8 @ $le(address) @ 0x00
    return => do_return`8
    loop {address: u16} => do_jump`8 @ $le(address)
    end => do_end`8

    ; The frames in a step, then a track for each voice, or 0 for none.
    tune {speed: u8}, {one: u16}, {two: u16}, {three: u16} =>
        $le(one) @ $le(two) @ $le(three) @ speed @ 0x00

    ; Twelve frequencies, in equal temperament on a PAL machine.
    octave {number} =>
    {
        down = 6 - number
        low = halved(17820, down) @ halved(18880, down) @ halved(20003, down) @ halved(21192, down)
        middle = halved(22452, down) @ halved(23787, down) @ halved(25202, down) @ halved(26700, down)
        high = halved(28288, down) @ halved(29970, down) @ halved(31752, down) @ halved(33640, down)
        low @ middle @ high
    }
}

; Waveforms
triangle = 0x10
sawtooth = 0x20
pulse = 0x40
noise = 0x80

; The SID. A voice's registers are indexed by 0, 7 or 14.
sid = 0xd400
sid_frequency = sid
sid_width = sid + 2
sid_control = sid + 4
sid_attack_decay = sid + 5
sid_sustain_release = sid + 6
sid_cutoff = sid + 22
sid_routing = sid + 23
sid_volume = sid + 24

pointer = 0xfb
