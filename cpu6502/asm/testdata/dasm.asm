; A tour of DASM's syntax.
        processor 6502
        seg.u variables
        org $80
ptr     ds 2
count   ds.b 1
        seg code
        org $1000
WIDTH   equ 40
        mac load
        lda #{1}
        beq .skip
        sta {2}
.skip
        endm
start   subroutine
.loop   lda count
        lda.w count
        lda later
        bne .loop
next    subroutine
.loop   LOAD WIDTH, ptr
        load 'a, $d020
        bne .loop
later   = 5
n       set 0
        repeat 3
n       set n + 1
        dc.b n
        repend
        ifconst WIDTH
        dc.w start, .
        else
        dc.w 0
        endif
        .byte >$12ff+1, 010, [1+2]*3, 1+2<<1, !5, "ab"
        hex 01 02ff
        rorg $20
moved   lda moved
        rend
        align 4
        org .+2
        ds 2, 7
