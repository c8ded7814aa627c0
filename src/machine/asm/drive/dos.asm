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

#addr 0xc1c8                ; ends a command with the error in A
    jmp REPORT_ERROR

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

#addr 0xd57d                ; queues job A for buffer X
    sta jobs, x
    rts

#addr 0xd586                ; reads the current buffer's sector
    lda #0x80
    bne do_current_job
    lda #0x90               ; $D58A writes it
do_current_job:             ; $D58C
    ldx current_buffer
    sta jobs, x             ; $D58E
    jmp wait_for_job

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

#addr 0xeaa0
RESET:
    host

#addr 0xeb22                ; the reset, past its tests of memory
    jmp RESET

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
