; A replacement for the 1541's ROM, written to the documented behaviour of the entries that loaders
; call. The gaps are JAM opcodes, so entering one is a fault that names its address.

#ruledef
{
    ; A JAM that the host knows by its label: it does the work, and goes on to the next instruction.
    host => 0x02
}

#bankdef rom { addr = 0xc000, size = 0x4000, outp = 0 }

serial_port    = 0x1800
serial_no_atn  = 0x1801     ; reading it clears the interrupt from ATN
timeout        = 0x1805
serial_flags   = 0x180d
disk_port      = 0x1c00
disk_data      = 0x1c01
disk_direction = 0x1c03
tick_flag      = 0x1c04     ; reading it clears the controller's interrupt
tick_count     = 0x1c05
tick_period    = 0x1c07
disk_control   = 0x1c0c
disk_flags     = 0x1c0d

; The serial port. A 1 is a line that is low.
data_in   = 0x01
DATA_OUT  = 0x02
clock_in  = 0x04
clock_out = 0x08
atn_seen  = 0x10

jobs             = 0x00
JOB_SECTORS      = 0x06     ; a track and a sector for each job
DISK_ID          = 0x12
HEADER           = 0x16     ; the ID, track, sector and checksum
MECHANISM        = 0x20
CURRENT_TRACK    = 0x22
HEADER_GCR       = 0x24
SAVED_PAGE       = 0x2f
BUFFER_POINTER   = 0x30
SECTOR_POINTER   = 0x32
GROUP_INDEX      = 0x34
BLOCK_MARK       = 0x38
HEADER_MARK      = 0x39
BLOCK_CHECKSUM   = 0x3a
ACTIVE_DRIVE     = 0x3e
JOB              = 0x3f
SECTORS_ON_TRACK = 0x43
JOB_CODE         = 0x45
DATA_MARK        = 0x47
MOTOR_TICKS      = 0x48
job_stack        = 0x49
STEPS            = 0x4a
NEXT_PAGE        = 0x4e
IS_ENCODED       = 0x50
GROUP            = 0x52
INTERLEAVE       = 0x69
USER_JUMPS       = 0x6b
LISTEN_ADDRESS   = 0x77
ATN_PENDING      = 0x7c
LAST_FILE_TRACK  = 0x7e
track            = 0x80
SECTOR           = 0x81
bus_byte         = 0x85
bits_left        = 0x98
BUFFER_POINTERS  = 0x99
more_to_come     = 0xf8
current_buffer   = 0xf9
COMMAND          = 0x0200
next_job         = 0x024d
last_jobs        = 0x025b
LAST_FILE_SECTOR = 0x026f
COMMAND_LENGTH   = 0x0274
STATUS           = 0x02d5
BUFFERS          = 0x0300

EMPTY_STACK = 0x45

#include "dos.asm"
#include "serial.asm"
#include "controller.asm"

#addr 0xfe67
interrupt:
    pha
    txa
    pha
    tya
    pha
    lda serial_flags
    and #0x02
    beq .no_atn
    jsr note_atn
.no_atn:
    lda disk_flags
    asl a
    bpl .no_tick
    jsr run_controller
.no_tick:
    pla
    tay
    pla
    tax
    pla
    rti

; Loaders read these to see which drive it is.
#addr 0xe5c4
    #d8 0x31, 0x35, 0x34, 0xb1
#addr 0xeaa3
    #d8 0xff, 0x4c
#addr 0xfea0
    #d8 0x0d, 0xed

; The sectors in each speed zone, and the tracks at which the zones end.
#addr 0xfe85
    #d8 18
#addr 0xfed1
    #d8 17, 18, 19, 21
#addr 0xfed7
    #d8 36, 31, 25, 18

#addr 0xfffa
    word RESET
    word RESET
    word interrupt
