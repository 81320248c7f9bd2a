; For reu=512. A swap's read and write go on taking turns while the VIC-II has the bus, so
; all its reads of a timer are even or all are odd. A bad line that runs into sprite 0 is the
; one wait of an even length.
!source "../check.inc"

samples = $4000

!macro transfer .command, .address, .control {
        +set $df02, <.address
        +set $df03, >.address
        +set $df0a, .control
        +set $df01, .command            ; with autoload
}

        +set $d011, $1b
        +set $d001, 50
        +set $d015, 1
        sta $d017
        +set $dc04, $ff
        sta $dc05
        +set $dc0e, $11
        +set $df04, 0
        sta $df05
        sta $df06
        sta $df07
        +set $df08, 1

        ldy #8                          ; frames, so that it starts in odd and even cycles
again   +line 57
        +transfer $b2, $dc04, $80
        +transfer $b1, samples, 0
        ldx #0
-       lda samples,x
        eor samples
        and #1
        +expect 0
        inx
        bne -
        dey
        bne again
        +pass
        jmp *
