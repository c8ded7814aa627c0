; Branch Line, the built-in game. Only its sound exists.
;
; This assembles to a .sid file that plays the title theme alone, as a rip would.
; demo.toml is the profile that reaches everything else.

#bankdef header { addr = 0, size = 0x7e, outp = 0 }
#bankdef memory { addr = 0x0ff0, outp = 8 * 0x7e }

#include "notation.asm"

#bank header
    #d "PSID"
    #d16 2, 0x7c                ; version, and the size of the header
    #d16 0, rip_init, title.play
    #d16 1, 1                   ; one subtune, which is the default
    #d32 0                      ; play is called every frame
    #d "Branch Line", 0`168
    #d "Sidetrack", 0`184
    #d "2026 Sidetrack", 0`144
    #d16 0b01_01_00, 0, 0       ; 6581, PAL
    word rip_init               ; the load address

#bank memory
rip_init:
    jsr title.init
    lda #1
    jmp title.start

; Each part has its own copy of the driver, as in a game that loads its parts one at a time.
#addr 0x1000
title:
#include "driver.asm"
#include "title.asm"

#addr 0x1800
mountain:
#include "driver.asm"
#include "mountain.asm"

#addr 0x2000
freight:
#include "driver.asm"
#include "freight.asm"

#addr 0x2800
anthem:
#include "anthem_player.asm"
#include "anthems.asm"
