; The documented 6502 instructions, for customasm.
; An operand below $100 takes the zero-page form where there is one.
; Indirect operands are written in square brackets, since round ones are arithmetic.

#subruledef relative
{
    {target: u16} =>
    {
        offset = target - $ - 2
        $assert(offset >= -128 && offset <= 127)
        offset`8
    }
}

; The eight accumulator instructions are an operation (3 bits) and a mode (5 bits).
#subruledef accumulator_operation
{
    ora => 0b000
    and => 0b001
    eor => 0b010
    adc => 0b011
    sta => 0b100
    lda => 0b101
    cmp => 0b110
    sbc => 0b111
}

; So are those that change memory.
#subruledef memory_operation
{
    asl => 0b000
    rol => 0b001
    lsr => 0b010
    ror => 0b011
    dec => 0b110
    inc => 0b111
}

#ruledef
{
    {op: accumulator_operation} #{value: i8} => op @ 0b01001 @ value
    {op: accumulator_operation} {zp: u8} => op @ 0b00101 @ zp
    {op: accumulator_operation} {zp: u8}, x => op @ 0b10101 @ zp
    {op: accumulator_operation} {address: u16} => op @ 0b01101 @ $le(address)
    {op: accumulator_operation} {address: u16}, x => op @ 0b11101 @ $le(address)
    {op: accumulator_operation} {address: u16}, y => op @ 0b11001 @ $le(address)
    {op: accumulator_operation} [{zp: u8}, x] => op @ 0b00001 @ zp
    {op: accumulator_operation} [{zp: u8}], y => op @ 0b10001 @ zp

    {op: memory_operation} {zp: u8} => op @ 0b00110 @ zp
    {op: memory_operation} {zp: u8}, x => op @ 0b10110 @ zp
    {op: memory_operation} {address: u16} => op @ 0b01110 @ $le(address)
    {op: memory_operation} {address: u16}, x => op @ 0b11110 @ $le(address)

    ldx #{value: i8} => 0xa2 @ value
    ldx {zp: u8} => 0xa6 @ zp
    ldx {zp: u8}, y => 0xb6 @ zp
    ldx {address: u16} => 0xae @ $le(address)
    ldx {address: u16}, y => 0xbe @ $le(address)
    ldy #{value: i8} => 0xa0 @ value
    ldy {zp: u8} => 0xa4 @ zp
    ldy {zp: u8}, x => 0xb4 @ zp
    ldy {address: u16} => 0xac @ $le(address)
    ldy {address: u16}, x => 0xbc @ $le(address)
    stx {zp: u8} => 0x86 @ zp
    stx {zp: u8}, y => 0x96 @ zp
    stx {address: u16} => 0x8e @ $le(address)
    sty {zp: u8} => 0x84 @ zp
    sty {zp: u8}, x => 0x94 @ zp
    sty {address: u16} => 0x8c @ $le(address)
    cpx #{value: i8} => 0xe0 @ value
    cpx {zp: u8} => 0xe4 @ zp
    cpx {address: u16} => 0xec @ $le(address)
    cpy #{value: i8} => 0xc0 @ value
    cpy {zp: u8} => 0xc4 @ zp
    cpy {address: u16} => 0xcc @ $le(address)
    bit {zp: u8} => 0x24 @ zp
    bit {address: u16} => 0x2c @ $le(address)
    jmp {address: u16} => 0x4c @ $le(address)
    jmp [{address: u16}] => 0x6c @ $le(address)
    jsr {address: u16} => 0x20 @ $le(address)
    bpl {target: relative} => 0x10 @ target
    bmi {target: relative} => 0x30 @ target
    bvc {target: relative} => 0x50 @ target
    bvs {target: relative} => 0x70 @ target
    bcc {target: relative} => 0x90 @ target
    bcs {target: relative} => 0xb0 @ target
    bne {target: relative} => 0xd0 @ target
    beq {target: relative} => 0xf0 @ target

    asl a => 0x0a
    rol a => 0x2a
    lsr a => 0x4a
    ror a => 0x6a
    inx => 0xe8
    iny => 0xc8
    dex => 0xca
    dey => 0x88
    tax => 0xaa
    tay => 0xa8
    txa => 0x8a
    tya => 0x98
    tsx => 0xba
    txs => 0x9a
    clc => 0x18
    sec => 0x38
    cli => 0x58
    sei => 0x78
    cld => 0xd8
    sed => 0xf8
    clv => 0xb8
    pha => 0x48
    pla => 0x68
    php => 0x08
    plp => 0x28
    rts => 0x60
    rti => 0x40
    brk => 0x00
    nop => 0xea

    word {value: u16} => $le(value)
}
