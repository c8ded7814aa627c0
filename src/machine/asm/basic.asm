; BASIC's loops and vectors, and what machine code calls or returns to. The host does the statements.

#bank basic

    word cold_start
    word warm_start

#addr basic_rom + 0x03bf
    jmp move_block

#addr basic_rom + 0x0437    ; an error, whose number is in X
ERROR:
    jmp [basic_vectors]

#addr basic_rom + 0x0474
PROMPT:
    jmp say_ready

#addr basic_rom + 0x0480
MAIN_LOOP:
    jmp [basic_vectors + 2]
    jsr input_line          ; $A483
ENTER_LINE:
    host

#addr basic_rom + 0x0533
RELINK:
    host
    rts

#addr basic_rom + 0x0558
end_input_line:
    lda #0
    sta INPUT_BUFFER, x
    jmp new_line

#addr basic_rom + 0x0560
input_line:
    ldx #0
.next:
    jsr input_character
    cmp #13                 ; $A565, where a snapshot taken at READY returns to
    beq end_input_line
    sta INPUT_BUFFER, x
    cpx #88
    bcs .next
    inx
    bne .next

#addr basic_rom + 0x0642    ; NEW
    nop
    nop
    jmp erase_program       ; $A644

#addr basic_rom + 0x0659
rewind_and_clear:
    jsr rewind
    nop
    nop
    nop                     ; $A65E: CLR
    nop
    jsr 0xffe7              ; $A660
    jmp clear_variables     ; $A663

#addr basic_rom + 0x067a
    jmp reset_stack

#addr basic_rom + 0x068e
    jmp rewind

#addr basic_rom + 0x07ae
STATEMENT_LOOP:
    jsr 0xffe1
NEXT_STATEMENT:             ; $A7B1
    host

#addr basic_rom + 0x07e1
DISPATCH:
    jmp [basic_vectors + 8]
    jsr chrget              ; $A7E4
    jsr STATEMENT           ; $A7E7
    jmp STATEMENT_LOOP      ; $A7EA
STATEMENT:                  ; $A7ED
    host

#addr basic_rom + 0x0871
    lda #0
    sta MESSAGE_MODE
    jmp rewind_and_clear

#addr basic_rom + 0x0abc    ; ends a PRINT with the number in the accumulator
    jsr SPELL_ACCUMULATOR
    jsr print_text
    lda #0x1d
    jsr 0xffd2
    jmp new_line

#addr basic_rom + 0x0ad7
new_line:
    lda #13
    jmp 0xffd2

#addr basic_rom + 0x0b1e    ; prints the text at A and Y, up to a 0
print_text:
    jmp print_from_pointer

#addr basic_rom + 0x0b3f
    lda #" "
    jmp 0xffd2

#addr basic_rom + 0x0b47
    jmp 0xffd2

#include "basic_helpers.asm"

#addr basic_rom + 0x1dcd    ; prints the number whose high byte is A and low byte X
SPELL_NUMBER:
    host
    jmp print_text

#addr basic_rom + 0x1538
print_from_pointer:
    sta TEXT_INDEX
    sty TEXT_INDEX + 1
    ldy #0
.next:
    lda [TEXT_INDEX], y
    beq .done
    jsr 0xffd2
    iny
    bne .next
.done:
    rts

; Copies a block from its last byte down. Both ends are given as the address after them.
move_block:
    ldy #0
.next:
    lda block_end
    eor block_start
    bne .more
    lda block_end + 1
    eor block_start + 1
    bne .more
    rts
.more:
    ldx #block_end
    jsr .step_back
    ldx #block_new_end
    jsr .step_back
    lda [block_end], y
    sta [block_new_end], y
    jmp .next
.step_back:
    lda 0, x
    bne .same_page
    dec 1, x
.same_page:
    dec 0, x
    rts

say_ready:
    lda #ready_text & 0xff
    ldy #ready_text >> 8
    jsr print_text
    lda #0x80
    sta MESSAGE_MODE
AT_PROMPT:
    host
    jmp MAIN_LOOP
ready_text:
    #d 0x0d, "READY.", 0x0d00

; Where the processor stays while a statement takes its time.
PASS_TIME:
    host

AWAIT_INPUT:
    jsr input_line
INPUT_TYPED:
    host

CALL_LOAD:
    jsr 0xffd5
LOADED:
    host

CALL_USER:
    jsr user_jump
USER_RETURNED:
    host

erase_program:
    ldy #0
    tya
    sta [PROGRAM_START], y
    iny
    sta [PROGRAM_START], y
    clc
    lda PROGRAM_START
    adc #2
    sta PROGRAM_END
    lda PROGRAM_START + 1
    adc #0
    sta PROGRAM_END + 1
    jmp rewind_and_clear

; Points at the byte before the program.
rewind:
    sec
    lda PROGRAM_START
    sbc #1
    sta TEXT_POINTER
    lda PROGRAM_START + 1
    sbc #0
    sta TEXT_POINTER + 1
    rts

clear_variables:
    ldx #1
.next:
    lda BASIC_TOP, x
    sta STRINGS_START, x
    lda PROGRAM_END, x
    sta ARRAYS_START, x
    sta ARRAYS_END, x
    dex
    bpl .next
    sec
    lda PROGRAM_START
    sbc #1
    sta DATA_POINTER
    lda PROGRAM_START + 1
    sbc #0
    sta DATA_POINTER + 1
; Empties the stack of all but the way back.
reset_stack:
    pla
    sta TEXT_INDEX
    pla
    ldx #0xfa
    txs
    pha
    lda TEXT_INDEX
    pha
    lda #0
    rts

set_up_basic:
    ldx #character_reader.end - character_reader - 1
.copy:
    lda character_reader, x
    sta chrget, x
    dex
    bpl .copy
    ldx #4
.seed:
    lda first_seed, x
    sta RANDOM_SEED, x
    dex
    bpl .seed
    ldx #2
.user:
    lda .no_user_routine, x
    sta user_jump, x
    dex
    bpl .user
    ldx #1
.bounds:
    lda memory_bottom, x
    sta PROGRAM_START, x
    lda memory_top, x
    sta BASIC_TOP, x
    sta STRINGS_START, x
    dex
    bpl .bounds
    ldy #0
    tya
    sta CHANNEL
    sta [PROGRAM_START], y
    inc PROGRAM_START
    bne .done
    inc PROGRAM_START + 1
.done:
    rts
.no_user_routine:
    jmp illegal_quantity

#bank kernal

#addr 0xe097
RANDOM:
    host
    rts

#addr 0xe112
input_character:
    jsr 0xffcf
    rts

; Programs find where they were started from by the address that this call leaves on the stack.
#addr 0xe136
SYS:
    lda sys_registers + 3
    pha
    ldy sys_registers + 2
    ldx sys_registers + 1
    lda sys_registers
    plp
    jsr enter_machine_code
    php                     ; $E147
    sty sys_registers + 2
    stx sys_registers + 1
    sta sys_registers
    pla
    sta sys_registers + 3
    rts
enter_machine_code:
    jmp [SYS_ADDRESS]

#addr 0xe37b
warm_start:
    jsr 0xffcc
    jsr reset_stack
    cli
    jmp 0xe386

#addr 0xe386
    ldx #0x80
    jmp [basic_vectors]
REPORT_ERROR:               ; $E38B
    host

#addr 0xe394
cold_start:
    jsr 0xe453
    jsr 0xe3bf              ; $E397
    jsr 0xe422              ; $E39A
    ldx #0xfb               ; $E39D
    txs
    bne 0xe386

; $E3A2: CHRGET gives the next character that is not a space. Carry is clear for a digit, and Z is set at
; the end of a statement.
character_reader:
    inc TEXT_POINTER
    bne .fetch
    inc TEXT_POINTER + 1
.fetch:
    lda 0x0800
    cmp #":"
    bcs .leave
    cmp #" "
    beq character_reader
    eor #"0"
    cmp #10
    eor #"0"
.leave:
    rts
.end:

#addr 0xe3ba
first_seed:
    #d 0x804fc75258

#addr 0xe3bf
    jmp set_up_basic

#addr 0xe422                ; the greeting is a clear screen
    lda #0x93
    jsr 0xffd2
    jmp erase_program

#addr 0xe453
    ldx #11
next_basic_vector:
    lda default_basic_vectors, x
    sta basic_vectors, x
    dex
    bpl next_basic_vector
    rts

#addr 0xe447
default_basic_vectors:
    word 0xe38b             ; errors
    word basic_rom + 0x0483 ; the main loop
    word basic_rom + 0x057c ; tokenising,
    word basic_rom + 0x071a ; and listing, which is a gap
    word basic_rom + 0x07e4 ; statements
    word basic_rom + 0x0e86 ; expressions
