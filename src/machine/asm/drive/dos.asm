; The entries of DOS proper: the light, errors, initialising, and waiting for jobs.

#addr 0xc100
    jmp light_on

#addr 0xc118
light_on:
    lda #0x08
    ora disk_port
    sta disk_port
    rts

#addr 0xc123                ; clears the error
    jmp REPORT_OK

#addr 0xc12c                ; makes the light blink
    rts

#addr 0xc194                ; ends a command
REPORT_OK:
    host
    rts

#addr 0xc1bd                ; clears the command
    lda #0
    ldy #41
.clear:
    sta COMMAND - 1, y
    dey
    bne .clear
    rts

#addr 0xc1c8                ; ends a command with the error in A
    jmp REPORT_ERROR

#addr 0xc33c                ; steps index A in the command past a drive's number, which it gives in Y
    tax
    ldy #0x80               ; none is named
    lda #":"
    cmp COMMAND + 1, x
    bne .no_number
    lda COMMAND, x
    and #1
    tay
    inx
    inx
    bne .done
.no_number:
    cmp COMMAND, x
    bne .done
    ldy #0
    inx
.done:
    txa
    rts

#addr 0xc63d
    jmp INITIALISE_IF_CHANGED

#addr 0xc647
INITIALISE_IF_CHANGED:
    host
    rts

#addr 0xd005
INITIALISE:
    host
    rts

#addr 0xd00e
    jmp INITIALISE_DRIVE

#addr 0xd038                ; seeks track X
SEEK_TRACK:
    host
    rts

#addr 0xd042
INITIALISE_DRIVE:
    host
    rts

#addr 0xd045                ; the same, past the forgetting of the old disk
    jmp INITIALISE_DRIVE
    jmp INITIALISE_DRIVE    ; $D048, and past the closing of its channels

#addr 0xd50e
    jmp queue_job

#addr 0xd57d                ; queues job A for buffer X
queue_job:
    sta last_jobs, x
    sta jobs, x
    rts

#addr 0xd586                ; reads the current buffer's sector
    lda #0x80
    bne do_current_job
    lda #0x90               ; $D58A writes it
do_current_job:             ; $D58C
    nop
    nop
    ldx current_buffer      ; $D58E
    sta next_job            ; $D590, for buffer X
    lda next_job            ; $D593
    jsr queue_job

#addr 0xd599
wait_for_job:
    cli
    jsr test_job
    bcs wait_for_job
    rts

#addr 0xd5a6                ; sets carry while buffer X's job is not done
test_job:
    lda jobs, x
    cmp #0x80
    ora #0
    rts

#addr 0xd5c6                ; does buffer X's last job again
    jsr repeat_job
    clc
    rts

#addr 0xd6a6
repeat_job:
    lda last_jobs, x
    sta jobs, x
    jmp wait_for_job

#addr 0xd6d0                ; gives the current buffer, or buffer A, its track and sector
    lda current_buffer
    nop
    asl a                   ; $D6D3
    tay
    lda track
    sta JOB_SECTORS, y
    lda SECTOR
    sta JOB_SECTORS + 1, y
    tya
    lsr a
    tax
    rts

#addr 0xe60a                ; ends a command with the job's result in A
REPORT_RESULT:
    host
    jmp IDLE

#addr 0xe645
REPORT_ERROR:
    host
    nop
    nop
    jmp IDLE                ; $E648, for a program that has written the message itself

#addr 0xe6bc
    jmp REPORT_OK

#addr 0xe6c1                ; writes the message for the error in A, and returns
    jmp NOTE_ERROR

#addr 0xe6c7
NOTE_ERROR:
    host
    rts

#addr 0xeaa0
RESET:
    host

#addr 0xeb22                ; the reset, past its tests of memory
WARM_RESET:
    host

#addr 0xebe7
IDLE:
    sei
    ldx #EMPTY_STACK
    txs
    lda serial_port
    and #!(DATA_OUT | clock_out | atn_seen)
    sta serial_port
    jmp idle_loop

#addr 0xebff
idle_loop:
    sei
    jsr run_controller
REST:
    host
    jmp idle_loop

#addr 0xec9b
    jmp idle_loop
