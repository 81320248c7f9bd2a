; A 32 KB LoROM cartridge. The 65816 starts as a 6502, and is left so.

frames  = $10           ; two bytes each
pad1    = $12
pad2    = $14

INIDISP  = $2100
CGADD    = $2121
CGDATA   = $2122
APU      = $2140        ; four ports to the sound processor
JOY1     = $4016
JOY2     = $4017
NMITIMEN = $4200
RDNMI    = $4210

        * = $8000
reset   sei
        ldx #$ff
        txs
        lda #$80
        sta INIDISP
        lda #0
        ldx #$33        ; the PPU's registers start at random, and some take two bytes
-       sta INIDISP,x
        sta INIDISP,x
        dex
        bne -
        ldx #5
-       sta frames,x
        dex
        bpl -

; The sound processor's boot loader takes blocks, and echoes a count for each byte.
-       lda APU
        cmp #$aa
        bne -
        ldx #0
        ldy #$cc
block   lda blocks + 1,x
        sta APU + 2
        lda blocks + 2,x
        sta APU + 3
        lda blocks,x
        beq start
        sta $00
        sta APU + 1     ; not zero: data follows
        sty APU
-       cpy APU
        bne -
        ldy #0
send    lda blocks + 3,x
        sta APU + 1
        sty APU
-       cpy APU
        bne -
        inx
        iny
        cpy $00
        bne send
        iny             ; a gap in the count ends the block
        inx
        inx
        inx
        bne block

start   lda #$80
        sta NMITIMEN
idle    jmp idle

nmi     lda RDNMI
        inc frames
        bne +
        inc frames + 1
+       lda #1
        sta JOY1
        lda #0
        sta JOY1
        ldx #16
-       lda JOY1
        lsr
        ror pad1 + 1
        ror pad1
        lda JOY2
        lsr
        ror pad2 + 1
        ror pad2
        dex
        bne -

        stx CGADD
        ldy #$7c        ; blue
        lda pad1
        ora pad1 + 1
        beq +
        ldx #$1f        ; red
        ldy #0
+       stx CGDATA
        sty CGDATA
        lda #$0f
        sta INIDISP
irq     rti

; A block for $00F2 and $00F3 sets a register of the DSP.
!macro dsp .register, .value {
        !byte 2, $f2, $00, .register, .value
}

blocks  !byte 13
        !word $0200
        !word $0204, $0204      ; sample 0: its start and its loop
        !byte $b3, $77, $77, $77, $77, $99, $99, $99, $99       ; a square wave of 16 steps
        +dsp $6c, $20           ; out of reset, with no echo
        +dsp $5d, $02           ; the page of the samples' list
        +dsp $5c, 0             ; no key off, noise, echo or modulation
        +dsp $3d, 0
        +dsp $4d, 0
        +dsp $2d, 0
        +dsp $2c, 0
        +dsp $3c, 0
        +dsp $0c, $7f           ; the main volumes
        +dsp $1c, $7f
        +dsp $00, $7f           ; voice 0's
        +dsp $01, $7f
        +dsp $02, <901          ; 32000 * 901 / 4096 / 16 is 440 Hz
        +dsp $03, >901
        +dsp $04, 0             ; sample 0, at a fixed gain
        +dsp $05, 0
        +dsp $07, $7f
        +dsp $4c, 1             ; key on
        !byte 0

        * = $ffc0
        !text "VBLANK PADS          "
        !byte $20, 0, 5, 0      ; LoROM, nothing but ROM, 32 KB, no RAM
        !byte 1, 0, 0           ; NTSC, no maker, version 0
        !word $ffff, 0          ; the checksum's complement, and the checksum

        * = $fffa
        !word nmi, reset, irq
