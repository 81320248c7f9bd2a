; For cia=4485. A byte that is abandoned within a bit is flagged as sent when the port is
; next an output. This counts the cycles of a bit for which that is so. Other CIAs have a
; gap of one cycle among them.
!source "../check.inc"

flagged = $02
bitTime = 20

        +set $d011, $0b
        +line 250
        +line 240
        +set $dc04, bitTime / 2 - 1
        +set $dc05, 0
        sta flagged
!for delay, 1, bitTime {
        +set $dc0e, $51
        sta $dc0c
        +cycles 40 + delay
        +set $dc0e, 0
        lda $dc0d
        +set $dc0e, $40
        +cycles 8
        lda $dc0d
        and #$08
        beq +
        inc flagged
+       +set $dc0e, 0
}
        lda flagged
        +expect 13
        +pass
        jmp *
