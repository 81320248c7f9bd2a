; Changes under the beam: glyphs and bitmap bytes while they are shown, every mode,
; the VIC-II's bank, and open borders. The check is that the opened lower border
; shows its idle byte, which a sprite there then hits.
!source "check.inc"

        ldx #62
-       lda #$ff
        sta $3f80,x
        dex
        bpl -
        +set $07f8, $fe
        +set $d000, 100
        +set $d001, 4
        +set $d015, 1
        +set $3fff, $aa
        +line 100
        lda $d01f
        +line 100
        lda $d01f
        +expect 0

        +line 249
        +set $d011, $13
        +line 100
        lda $d01f
        +expect 1
        +pass

        +set $d418, $0f
        +set $d406, $f0
        +set $d404, $21
        ldy #0
churn   inx
        txa
        sta $2000,x
        sta $2100,y
        sta $0400,x
        sta $d800,y
        sta $3fff
        sta $d401
        eor $d41b
        sta $d016
        sta $d021
        bne churn
        iny
        tya
        and #$7f
        ora #$10
        sta $d011
        tya
        and #$0e
        ora #$18
        sta $d018
        tya
        lsr
        lsr
        lsr
        ora #$02
        sta $dd00
        jmp churn
