; A whole NES cartridge. It counts frames, reads both pads, plays an A, and shows a
; white square on blue, or on red while a button of the first pad is held.
;
;   vblank asm pads.asm -o pads.nes
;   vblank run pads.nes --frames 60 --screenshot pads.png

frames  = $10           ; two bytes
pad1    = $12           ; from bit 0: A, B, Select, Start, Up, Down, Left, Right
pad2    = $13

PPUCTRL   = $2000
PPUMASK   = $2001
PPUSTATUS = $2002
PPUSCROLL = $2005
PPUADDR   = $2006
PPUDATA   = $2007
PULSE     = $4000
CHANNELS  = $4015
JOY1      = $4016
JOY2      = $4017

BLUE  = $12
RED   = $16
WHITE = $30

!macro vram .address {
        lda #>.address
        sta PPUADDR
        lda #<.address
        sta PPUADDR
}

        * = $c000 - 16
        !byte $4e, $45, $53, $1a        ; the iNES header
        !byte 1, 0                      ; 16 KB of program, and RAM for the tiles
        !fill 10, 0

reset   sei
        ldx #$ff
        txs
        lda #0
        sta PPUCTRL
        sta PPUMASK
        sta frames
        sta frames + 1
        sta pad1
        sta pad2
        bit PPUSTATUS
-       bit PPUSTATUS                   ; the PPU takes two frames to warm up
        bpl -
-       bit PPUSTATUS
        bpl -

        +vram $0000                     ; clear the tiles and the first screen
        ldy #$24
        ldx #0
-       sta PPUDATA
        inx
        bne -
        dey
        bne -

        +vram $0010                     ; tile 1 is all colour 1
        lda #$ff
        ldx #8
-       sta PPUDATA
        dex
        bne -
        +vram $2000 + 4 * 32 + 4        ; and goes in row 4, column 4
        lda #1
        sta PPUDATA
        +vram $3f01
        lda #WHITE
        sta PPUDATA

        lda #1
        sta CHANNELS
        lda #%10111111                  ; a square wave, loud, with no end
        sta PULSE
        lda #8                          ; no sweep
        sta PULSE + 1
        lda #253                        ; 1789773 / 16 / 254 is 440 Hz
        sta PULSE + 2
        lda #0
        sta PULSE + 3

        lda #$80                        ; an NMI in each vertical blank
        sta PPUCTRL
idle    jmp idle

nmi     inc frames
        bne +
        inc frames + 1
+       lda #1                          ; latch the buttons, and shift them in
        sta JOY1
        lda #0
        sta JOY1
        ldx #8
-       lda JOY1
        lsr
        ror pad1
        lda JOY2
        lsr
        ror pad2
        dex
        bne -

        +vram $3f00
        lda #BLUE
        ldx pad1
        beq +
        lda #RED
+       sta PPUDATA
        +vram $2000
        sta PPUSCROLL
        sta PPUSCROLL
        lda #$80
        sta PPUCTRL
        lda #%00001010                  ; show the background
        sta PPUMASK
irq     rti

        * = $fffa
        !word nmi, reset, irq
