; The serial bus, files and channels. The vectors lead to these addresses, and programs also
; call them directly.

#addr 0xed09
TALK:
    host
    rts

#addr 0xed0c
LISTEN:
    host
    rts

#addr 0xedb9
SECOND:
    host
    rts

#addr 0xedc7
TKSA:
    host
    rts

#addr 0xeddd
CIOUT:
    host
    rts

#addr 0xedef
UNTALK:
    host
    rts

#addr 0xedfe
UNLISTEN:
    host
    rts

#addr 0xee13
ACPTR:
    host
    rts

#addr 0xf13e                ; GETIN
    jmp get_byte

#addr 0xf142
    jmp get_key

#addr 0xf157                ; CHRIN
    jmp read_byte

#addr 0xf1ca
CHROUT:
    host
    rts

#addr 0xf20e
CHKIN:
    host
    rts

#addr 0xf250
CHKOUT:
    host
    rts

#addr 0xf291
CLOSE:
    host
    rts

#addr 0xf32f                ; CLALL
    lda #0
    sta OPEN_FILES
CLRCHN:                     ; $F333
    host
    rts

#addr 0xf34a
OPEN:
    host
    rts

#addr 0xf3d5
OPEN_ON_BUS:
    host
    rts

#addr 0xf49e
LOAD_THROUGH_VECTOR:
    sty LOAD_START + 1
    stx LOAD_START
    jmp [0x0330]
LOAD:                       ; $F4A5
    host
    bcs .failed
    jsr 0xffe1              ; a file that replaces the STOP vector starts itself here
    ldx LOAD_END
    ldy LOAD_END + 1
    clc
.failed:
    rts

#addr 0xf5af                ; the messages SEARCHING
    rts

#addr 0xf5d2                ; and LOADING
    rts

#addr 0xf5dd
save_through_vector:
    sty LOAD_END + 1
    stx LOAD_END
    jmp [0x0332]

#addr 0xf5ed                ; SAVE: nothing is kept
    lda #0
    sta IO_STATUS
    clc
    rts

#addr 0xf642
CLOSE_ON_BUS:
    host
    rts

#addr 0xf6ed                ; STOP
    jmp test_stop_key

#addr 0xfdf9
set_name:
    sty NAME_POINTER + 1
    stx NAME_POINTER
    sta NAME_LENGTH
    rts
set_file:                   ; $FE00
    sty SECONDARY
    stx DEVICE
    sta FILE_NUMBER
    rts
read_status:                ; $FE07
    lda IO_STATUS
    rts

#addr 0xf980
get_byte:
    lda INPUT_DEVICE
    bne READ_DEVICE
get_key:
    clc
    lda KEYS_WAITING
    beq .none
    jmp TAKE_KEY
.none:
    rts

read_byte:
    lda INPUT_DEVICE
    bne READ_DEVICE
    jmp read_keyboard
READ_DEVICE:
    host
    rts

; Sets Z if STOP is down.
test_stop_key:
    lda stop_key_row
    cmp #0x7f
    rts

set_messages:
    sta message_mode
    rts

set_timeout:
    sta serial_timeout
    rts

; These two read if carry is set, and otherwise write.
top_of_memory:
    bcs .read
    stx memory_top
    sty memory_top + 1
.read:
    ldx memory_top
    ldy memory_top + 1
    rts

bottom_of_memory:
    bcs .read
    stx memory_bottom
    sty memory_bottom + 1
.read:
    ldx memory_bottom
    ldy memory_bottom + 1
    rts
