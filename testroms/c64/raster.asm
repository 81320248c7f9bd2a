; The size of the raster on each VIC-II, and the fetch in the cycle after BMM rises.
!source "check.inc"

chip = $02                              ; 0 for the 6567R56A, 1 for the 6567R8, 2 for PAL

!macro wrap {
.top    bit $d011
        bpl .top
.bottom bit $d011
        bmi .bottom
}

        +set $d011, $0b
        +wrap
-       bit $d011
        bpl -
-       txa                             ; the number of the last line
        ldx $d012
        bit $d011
        bmi -
        ldx #2
        cmp #<311
        beq +
        sec
        sbc #<261
        tax
        and #$fe
        +expect 0
+       stx chip

        +set $dc04, $ff
        sta $dc05
        +line 10
        +set $dc0e, $19
        +line 10 + 128
        +set $dc0e, $08
        lda $dc04                       ; 128 lines, to the nearest 128 cycles
        sec
        sbc #64
        tay
        lda $dc05
        sbc #0
        cpy #$80
        rol
        eor #$ff
        ldx chip
        eor lineCycles,x
        +expect 0

; The characters are blank, and so is the bitmap under the sprite. But the start of
; each of its pages is solid, and a 6567 fetches from there: it still has the low byte
; of character 0's address.
        ldx #0
-       lda #0
        !for page, 4, 7 { sta page * 256,x }
        !for page, $20, $23 { sta page * 256,x }
        sta $3000,x
        lda #$ff
        sta $3f00,x
        inx
        bne -
        ldx #7
-       !for page, $20, $23 { sta page * 256,x }
        dex
        bpl -
        +set $07f8, $fc
        +set $d000, 24 + 4 * 8
        +set $d001, 50
        +set $d015, 1
        sta $d01d
        +set $d018, $1c
        +set $d011, $1b
        +line 40
        lda $d01f
        ldx #0
-       +set $d011, $3b
        +set $d011, $1b
        dex
        bne -
        lda $d01f
        ldx chip
        eor hits,x
        +expect 0
        +pass
        jmp *

lineCycles
        !byte 64, 65, 63
hits    !byte 1, 1, 0
