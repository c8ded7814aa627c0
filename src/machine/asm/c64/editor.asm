; The C64's entries inside the screen editor and the keyboard scan. The editor's own are in ../editor.asm.

#addr 0xe4da                ; colours the place Y of the cursor's line
    lda TEXT_COLOUR
    sta [COLOUR_POINTER], y
    rts
    jmp await_stop_row      ; $E4E0

; ---- CINT, which cartridges join once they have set the video chip up themselves.

#addr 0xe518
set_up_screen:
    jsr reset_channels_and_video
    jmp set_up_editor       ; $E51B

#addr 0xe534
first_colour:
    lda #first_text_colour
    sta TEXT_COLOUR         ; $E536
    jmp set_up_cursor       ; $E539

#addr 0xe599
    nop
    jsr reset_channels_and_video ; $E59A
    jmp HOME

#addr 0xe5a0
    jmp reset_channels_and_video

#addr 0xe5a8
reset_video:
    ldx #video_registers
    nop                     ; $E5AA: only the first X of the registers
    jmp copy_video_defaults

#addr 0xe5ca
    jsr PRINT               ; and on into the wait for a key

#addr 0xe632
    jmp read_screen_line

#addr 0xe684
    jmp follow_quotes

#addr 0xe68e                ; its end, which as a STOP vector never finds the key down
    lda #0x22
    rts

; ---- The ends of printing, which routines on the CHROUT vector join with A, X and Y on the stack.

#addr 0xe6a8
end_printing:
    pla
    tay
    pla
    tax
    pla
    cli
    clc
    rts

#addr 0xe6b6
ADVANCE_CURSOR:
    host
    rts

#addr 0xe701
PREVIOUS_ROW:
    host
    rts

#addr 0xe87c
NEXT_LINE:
    host
    rts

#addr 0xe891
    lda #13
    jsr PRINT
    jmp end_printing

#addr 0xe8cb                ; takes the text colour from the control code in A
CHOOSE_COLOUR:
    host
    rts

COLOUR_CODES = 0xe8da       ; the host fills this table

#addr 0xe965
OPEN_ROW:                   ; below row X
    host
    rts

#addr 0xe9c8                ; copies the row whose page is in A and low byte at $AC to the cursor's line
    and #3
    ora SCREEN_PAGE
    sta source_row + 1
    jmp copy_row

#addr 0xe9e0
    jmp point_at_source_colours

#addr 0xea13                ; shows screen code A in colour X at the cursor
    pha
    jsr POINT_AT_COLOURS
    pla
    jmp show_character

#addr 0xea1c
show_character:
    ldy COLUMN
    sta [LINE_POINTER], y
    txa
    sta [COLOUR_POINTER], y
    rts

; ---- The steps of the keyboard scan after the matrix has been read.

#addr 0xeae0
    jmp DECODE_KEY

#addr 0xeb42
    jmp select_stop_row

#addr 0xeb48
    jmp CHOOSE_KEY_TABLE

#addr 0xeb79
    word PLAIN_KEYS
    word SHIFTED_KEYS
    word COMMODORE_KEYS
    word CONTROL_KEYS

#addr 0xec44                ; a control code in A that chooses the characters
    jsr PRINT
    jmp end_printing

; What CINT leaves in the video chip, from $D000.
#addr 0xecb9
video_defaults:
    #d 0`(8 * 17)           ; the sprites' places
    #d8 0x9b, 0x37          ; a text screen, and the raster interrupt's line, $137
    #d8 0, 0, 0, 0x08, 0    ; no sprites, and 40 columns
    #d8 0x14, 0x0f, 0       ; the screen at $0400, and no interrupt
    #d8 0, 0, 0, 0, 0
    #d8 14, 6, 1, 2, 3, 4, 0 ; the border's, backgrounds' and sprites' shared colours
    #d8 1, 2, 3, 4, 5, 6, 7 ; and the sprites' own, of which the last is the L below
    #d "LOAD", 0x0d, "RUN", 0x0d ; $ECE7: what Shift and RUN/STOP type

video_registers = 0x2f
source_row      = 0xac
source_colours  = 0xae

; ---- What these lead to.

#addr 0xfba6

set_up_editor:
    lda #0
    sta case_lock
    sta cursor_shown
    lda #0x48
    sta KEY_VECTOR
    lda #0xeb
    sta KEY_VECTOR + 1
    lda #10
    sta KEY_BUFFER_SIZE
    sta REPEAT_COUNT
    jmp first_colour

set_up_cursor:
    lda #4
    sta repeat_period
    lda #12
    sta cursor_off
    sta blink_count
    jmp CLEAR_SCREEN

copy_video_defaults:
    cpx #video_registers
    bcc .counted
    ldx #video_registers
.counted:
    txa
    beq .done
.next:
    lda video_defaults - 1, x
    sta vic - 1, x          ; as in set_up_video
    dex
    bne .next
.done:
    rts

; Waits for a key of the STOP key's row, or for the clock's middle byte to pass A by two.
await_stop_row:
    adc #2
.look:
    cmp JIFFIES + 1
    beq .done
    ldy STOP_KEY_ROW
    iny
    beq .look
.done:
    rts

follow_quotes:
    cmp #0x22
    bne .done
    lda #1
    eor QUOTED
    sta QUOTED
    lda #0x22
.done:
    rts

point_at_source_colours:
    lda source_row + 1
    and #3
    ora #0xd8
    sta source_colours + 1
    lda source_row
    sta source_colours
    jmp POINT_AT_COLOURS

copy_row:
    jsr point_at_source_colours
    ldy #screen_columns
.next:
    dey
    lda [source_colours], y
    sta [COLOUR_POINTER], y
    lda [source_row], y
    sta [LINE_POINTER], y
    tya
    bne .next
    rts
