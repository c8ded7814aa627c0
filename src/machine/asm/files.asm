; The serial bus, files and channels. The vectors lead to these addresses, and programs also
; call them directly.

#addr either(0xed09, 0xee14)
TALK:
    host
    rts

#addr either(0xed0c, 0xee17)
LISTEN:
    host
    rts

#addr either(0xedb9, 0xeec0)
SECOND:
    host
    rts

#addr either(0xedc7, 0xeece)
TKSA:
    host
    rts

#addr either(0xeddd, 0xeee4)
CIOUT:
    host
    rts

#addr either(0xedef, 0xeef6)
UNTALK:
    host
    rts

#addr either(0xedfe, 0xef04)
UNLISTEN:
    host
    rts

#addr either(0xee13, 0xef19)
ACPTR:
    host
    rts

#addr either(0xf13e, 0xf1f5)                ; GETIN
    jmp get_byte

#addr either(0xf142, 0xf1f9)
    jmp get_key

#addr either(0xf157, 0xf20e)                ; CHRIN
    jmp read_byte

#addr either(0xf1ca, 0xf27a)
CHROUT:
    host
    rts

#addr either(0xf20e, 0xf2c7)
CHKIN:
    host
    rts

#addr either(0xf250, 0xf309)
CHKOUT:
    host
    rts

#addr either(0xf291, 0xf34a)
CLOSE:
    host
    rts

#addr either(0xf32f, 0xf3ef)                ; CLALL
    lda #0
    sta OPEN_FILES
CLRCHN:                     ; $F333
    host
    rts

#addr either(0xf34a, 0xf40a)
OPEN:
    host
    rts

#addr either(0xf3d5, 0xf495)
OPEN_ON_BUS:
    host
    rts

#addr either(0xf49e, 0xf542)
LOAD_THROUGH_VECTOR:
    sty LOAD_START + 1
    stx LOAD_START
    jmp [0x0330]
DEFAULT_LOAD:               ; $F4A5
    sta VERIFYING
    jmp load_as_noted       ; $F4A7

#addr either(0xf5af, 0xf647)                ; the messages SEARCHING
    rts

#addr either(0xf5d2, 0xf66a)                ; and LOADING
    rts

#addr either(0xf5dd, 0xf675)
save_through_vector:
    sty LOAD_END + 1
    stx LOAD_END
    tay
    ldx 1, y
    stx SAVE_START + 1
    ldx 0, y
    stx SAVE_START
    jmp [0x0332]

#addr either(0xf5ed, 0xf685)
SAVE:
    host
    rts

#addr either(0xf642, 0xf6da)
CLOSE_ON_BUS:
    host
    rts

#addr either(0xf646, 0xf6de)                ; the same, past its test for a file with no channel
    jmp CLOSE_ON_BUS

#addr either(0xfdf9, 0xfe49)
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

#addr either(0xfe18, 0xfe66)
set_messages:
    sta MESSAGE_MODE
    lda IO_STATUS           ; $FE1A
    ora IO_STATUS           ; $FE1C: adds the bits of A to the status
    sta IO_STATUS
    rts
set_timeout:                ; $FE21
    sta serial_timeout
    rts

; These two read if carry is set, and otherwise write.
top_of_memory:              ; $FE25
    bcc write_top
    ldy memory_top + 1      ; $FE27
    ldx memory_top
write_top:                  ; $FE2D
    sty memory_top + 1
    stx memory_top
    rts
bottom_of_memory:           ; $FE34
    bcc .write
    ldy memory_bottom + 1   ; $FE36
    ldx memory_bottom
.write:                     ; $FE3C
    sty memory_bottom + 1
    stx memory_bottom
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

load_as_noted:
    lda VERIFYING
LOAD:
    host
    bcs .failed
    jsr 0xffe1              ; a file that replaces the STOP vector starts itself here
    ldx LOAD_END
    ldy LOAD_END + 1
    clc
.failed:
    rts
