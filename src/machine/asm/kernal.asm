; A replacement KERNAL, and the parts of BASIC that machine code uses, written to the documented
; behaviour of the originals' entry points.
;
; Only the addresses that programs jump to are fixed. Other routines lie where the originals
; handle RS-232, write tape and tidy strings. The gaps are JAM opcodes, so entering one is a fault that
; names its address.
;
; c64.asm and vic20.asm include this. `either` takes the C64's value and then the VIC-20's, and the
; addresses in comments are the C64's.

#ruledef
{
    ; A JAM that the host knows by its label: it does the work, and goes on to the next instruction.
    host => 0x02
}

#fn either(c64, vic20) => is_vic20 ? vic20 : c64

#include "variables.asm"

; The tables of the keys' codes, which the host fills.
PLAIN_KEYS     = either(0xeb81, 0xec5e)
SHIFTED_KEYS   = either(0xebc2, 0xec9f)
COMMODORE_KEYS = either(0xec03, 0xece0)
CONTROL_KEYS   = either(0xec78, 0xeda3)

#bankdef basic { addr = basic_rom, size = 0x2000, outp = 0 }
#bankdef kernal { addr = 0xe000, size = 0x2000, outp = 8 * 0x2000 }

#include "basic.asm"
#include "editor.asm"
#include "files.asm"
#include "interrupts.asm"

; A delay of a millisecond, which keeps X.
#addr either(0xeeb3, 0xef96)
    txa
    ldx #198
millisecond:
    dex
    bne millisecond
    tax
    rts

#addr 0xff8a
    jmp restore_vectors     ; RESTOR
    jmp move_vectors        ; VECTOR
    jmp set_messages        ; SETMSG
    jmp SECOND
    jmp TKSA
    jmp top_of_memory       ; MEMTOP
    jmp bottom_of_memory    ; MEMBOT
    jmp scan_keyboard       ; SCNKEY
    jmp set_timeout         ; SETTMO
    jmp ACPTR
    jmp CIOUT
    jmp UNTALK
    jmp UNLISTEN
    jmp LISTEN
    jmp TALK
    jmp read_status         ; READST
    jmp set_file            ; SETLFS
    jmp set_name            ; SETNAM
    jmp [0x031a]            ; OPEN
    jmp [0x031c]            ; CLOSE
    jmp [0x031e]            ; CHKIN
    jmp [0x0320]            ; CHKOUT
    jmp [0x0322]            ; CLRCHN
    jmp [0x0324]            ; CHRIN
    jmp [0x0326]            ; CHROUT
    jmp LOAD_THROUGH_VECTOR ; LOAD
    jmp save_through_vector ; SAVE
    jmp either(0xf6e4, set_time) ; SETTIM
    jmp read_time           ; RDTIM
    jmp [0x0328]            ; STOP
    jmp [0x032a]            ; GETIN
    jmp [0x032c]            ; CLALL
    jmp count_jiffy         ; UDTIM
    jmp screen_size         ; SCREEN
    jmp plot                ; PLOT
    jmp io_base             ; IOBASE

; A routine that the host calls returns here, and is stopped before anything is fetched.
CALL_RETURN:
    ; If the machine is then left to run, it idles.
    cli
.idle:
    jmp .idle

#addr 0xfffa
    word nmi_entry
    word reset
    word irq_entry
