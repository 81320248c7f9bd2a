; Sprites against each other and against text, to the pixel, and the interrupt.
!source "check.inc"

!macro frame {
        +line 20
        lda $d01e
        lda $d01f
        +line 250
}

        ldx #0
-       lda #$20
        !for page, 4, 7 { sta page * 256,x }
        lda #$ff
        sta $2000,x
        inx
        bne -
        +set $07f8, $80
        sta $07f9
        +set $d015, 3
        +set $d001, 100
        sta $d003
        +set $d000, 100

        +set $d002, 124                 ; side by side
        +frame
        lda $d01e
        +expect 0
        +set $d002, 123
        +frame
        lda $d01e
        +expect 3
        lda $d01e                       ; reading cleared it
        +expect 0
        +set $d01d, 1                   ; twice as wide
        +set $d002, 147
        +frame
        lda $d01e
        +expect 3

        +set $0400 + 7 * 40 + 20, $a0   ; a block from X = 184 to 191
        +set $d002, 160
        +frame
        lda $d01f
        +expect 0
        +set $d002, 161
        +frame
        lda $d01f
        +expect 2

        +set $fffe, <hit
        +set $ffff, >hit
        +line 20
        lda $d01f
        +set $d019, $0f
        +set $d01a, 2
        cli
        jmp *

hit     lda $d012
        +expect 51 + 7 * 8 + 1          ; the hit is on a bad line, which holds the CPU
        +pass
-       inc $d002                       ; and keep them moving, behind the text
        +set $d01b, 2
        +line 20
        jmp -
