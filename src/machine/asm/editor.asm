; The screen editor's entries, and input from the keyboard.

#addr 0xe500
io_base:
    ldy #cia1 >> 8
    ldx #0
    rts
screen_size:                ; $E505
    ldy #25
    ldx #40
    rts
plot:                       ; $E50A: reads the cursor if carry is set
    bcs .read
    stx ROW                 ; $E50C
    sty COLUMN
    jsr PLACE_CURSOR        ; $E510
.read:
    jmp read_cursor

#addr 0xe518
    jmp set_up_screen

#addr 0xe536
    sta TEXT_COLOUR
    jmp CLEAR_SCREEN

#addr 0xe544
CLEAR_SCREEN:
    host
    rts

#addr 0xe566
HOME:
    host
    rts

#addr 0xe56c
PLACE_CURSOR:
    host
    rts

#addr 0xe5a0
    jmp reset_channels_and_video

#addr 0xe5a8
    jmp set_up_video

#addr 0xe5b4
TAKE_KEY:
    host
    rts

; A snapshot taken at READY stops somewhere in these nine bytes, with Y and X on the stack.
#addr 0xe5cd
    #d 0xeaeaeaeaeaeaeaeaea
    jmp wait_for_key

#addr 0xe716
PRINT:
    host
    rts

#addr 0xe8ea
SCROLL:
    host
    rts

#addr 0xe9f0
POINT_AT_ROW:               ; in X
    host
    rts

#addr 0xe9ff
CLEAR_ROW:                  ; in X
    host
    rts

#addr 0xea24
POINT_AT_COLOURS:
    host
    rts

; The low byte of each row's address.
#ruledef
{
    five_rows {n} => (n * 40)`8 @ (n * 40 + 40)`8 @ (n * 40 + 80)`8 @ (n * 40 + 120)`8 @ (n * 40 + 160)`8
}
#addr 0xecf0
    five_rows 0
    five_rows 5
    five_rows 10
    five_rows 15
    five_rows 20

#addr 0xf900
read_cursor:
    ldy COLUMN
    ldx ROW
    rts

; Lets a line be typed, and then gives it a character at a time.
read_keyboard:
    tya
    pha
    txa
    pha
    lda READING_LINE
    bne line_is_typed
    jsr read_cursor
    stx INPUT_ROW
    sty INPUT_COLUMN
wait_for_key:
    lda #0
    sta cursor_off
.wait:
    lda KEYS_WAITING
    beq .wait
    sta cursor_off
    jsr TAKE_KEY
    cmp #13
    beq BEGIN_LINE
    jsr PRINT
    jmp wait_for_key
BEGIN_LINE:
    host
line_is_typed:
    pla
    tax
    pla
    tay
READ_LINE:
    host
    rts
