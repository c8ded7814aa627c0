; BASIC's routines that machine code calls for its parameters and its arithmetic.

#addr basic_rom + 0x0d8a
READ_NUMBER:
    host
    rts

#addr basic_rom + 0x0ef7
EXPECT_CLOSING:
    host
    rts

#addr basic_rom + 0x0efa
EXPECT_OPENING:
    host
    rts

#addr basic_rom + 0x0efd
EXPECT_COMMA:
    host
    rts
EXPECT:                     ; the character in A
    host
    rts

#addr basic_rom + 0x0f08
    ldx #11                 ; a syntax error
    jmp ERROR

#addr basic_rom + 0x0f7e    ; makes a number of the four bytes of the mantissa
LONG_TO_NUMBER:
    host
    rts

#addr basic_rom + 0x0f87    ; puts Y, X and A in the low three of them
    sty ACCUMULATOR + 2
    stx ACCUMULATOR + 3
    sta ACCUMULATOR + 4
    ldy #0
    sty ACCUMULATOR + 1
    rts

#addr basic_rom + 0x11aa
NUMBER_TO_INTEGER:
    host
    rts

#addr basic_rom + 0x11bf
    jmp NUMBER_TO_INTEGER

#addr basic_rom + 0x1248
illegal_quantity:
    ldx #14
    jmp ERROR

#addr basic_rom + 0x1391
    jmp INTEGER_TO_NUMBER

#addr basic_rom + 0x1395
INTEGER_TO_NUMBER:
    host
    rts

#addr basic_rom + 0x13a2
    lda #0                  ; from the byte in Y
    jmp INTEGER_TO_NUMBER

#addr basic_rom + 0x179b
    jsr chrget
READ_BYTE:
    host
    rts

#addr basic_rom + 0x17a1
NUMBER_TO_BYTE:
    host
    rts

#addr basic_rom + 0x17eb
    jsr READ_NUMBER         ; POKE's two parameters
    jsr NUMBER_TO_ADDRESS
    jsr EXPECT_COMMA        ; $B7F1
    jmp READ_BYTE
NUMBER_TO_ADDRESS:
    host
    rts

#addr basic_rom + 0x1849    ; adds a half
    lda #half & 0xff
    ldy #half >> 8
    jmp add_from_memory

#addr basic_rom + 0x1850
    jsr FETCH_OPERAND
SUBTRACT:
    host
    rts

#addr basic_rom + 0x1867
add_from_memory:
    jsr FETCH_OPERAND
ADD:
    host
    rts

#addr basic_rom + 0x1a28
    jsr FETCH_OPERAND
MULTIPLY:
    host
    rts

#addr basic_rom + 0x1a8c
FETCH_OPERAND:
    host
    rts

#addr basic_rom + 0x1b07    ; divides the operand by the number at A and Y
    jsr FETCH_NUMBER
    jmp DIVIDE

#addr basic_rom + 0x1b0f
    jsr FETCH_OPERAND
DIVIDE:
    host
    rts

#addr basic_rom + 0x1ba2
FETCH_NUMBER:
    host
    rts

#addr basic_rom + 0x1bd4
STORE_NUMBER:
    host
    rts

#addr basic_rom + 0x1bfc
COPY_FROM_OPERAND:
    host
    rts

#addr basic_rom + 0x1c0c
COPY_TO_OPERAND:
    host
    rts

#addr basic_rom + 0x1c1b
    rts                     ; rounding, which every routine here has done

#addr basic_rom + 0x1c9b
NUMBER_TO_LONG:
    host
    rts

#addr basic_rom + 0x1ccc
ROUND_DOWN:
    host
    rts

#addr basic_rom + 0x1ddd
SPELL_ACCUMULATOR:
    host
    rts

#addr basic_rom + 0x1f11
half:
    #d 0x8000000000
