; The screen editor's entries, and input from the keyboard.

#addr 0xe500
io_base:
    ldy #first_port >> 8
    ldx #first_port & 0xff
    rts
screen_size:                ; $E505
    ldy #screen_rows
    ldx #screen_columns
    rts
plot:                       ; $E50A: reads the cursor if carry is set
    bcs .read
    stx ROW                 ; $E50C
    sty COLUMN
    jsr PLACE_CURSOR        ; $E510
.read:
    jmp read_cursor

#addr either(0xe544, 0xe55f)
CLEAR_SCREEN:
    host
    rts

#addr either(0xe566, 0xe581)
HOME:
    host
    rts

#addr either(0xe56c, 0xe587)
PLACE_CURSOR:
    host
    rts

#addr either(0xe5b4, 0xe5cf)
TAKE_KEY:
    host
    rts

; A snapshot taken at READY stops somewhere in these nine bytes, with Y and X on the stack.
#addr either(0xe5cd, 0xe5e8)
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    jmp wait_for_key

#addr either(0xe716, 0xe742)
PRINT:
    host
    rts

#addr either(0xe8ea, 0xe975)
SCROLL:
    host
    rts

#addr either(0xe9f0, 0xea7e)
POINT_AT_ROW:               ; in X
    host
    rts

#addr either(0xe9ff, 0xea8d)
CLEAR_ROW:                  ; in X
    host
    rts

#addr either(0xea24, 0xeab2)
POINT_AT_COLOURS:
    host
    rts

; The low byte of each row's address.
#fn row_low(row) => (row * screen_columns)`8
#ruledef
{
    five_rows {n} => row_low(n) @ row_low(n + 1) @ row_low(n + 2) @ row_low(n + 3) @ row_low(n + 4)
}
#addr either(0xecf0, 0xedfd)
    five_rows 0
    five_rows 5
    five_rows 10
    five_rows 15
    #d row_low(20), row_low(21), row_low(22)
#if screen_rows == 25
{
    #d row_low(23), row_low(24)
}

#addr either(0xf000, 0xf900)
read_cursor:
    ldy COLUMN
    ldx ROW
    rts

; Lets a line be typed, and then gives it a character at a time.
read_keyboard:
    lda READING_LINE
    bne read_screen_line
    lda ROW
    sta INPUT_ROW
    lda COLUMN
    sta INPUT_COLUMN
read_screen_line:
    tya
    pha
    txa
    pha
    lda READING_LINE
    bne line_is_typed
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
