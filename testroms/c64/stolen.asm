; Cycles that the VIC-II takes from the CPU, timed with a CIA. The code that is
; timed only reads, so it loses every cycle in which BA is low.
!source "check.inc"

!macro stolenFrom .line {
        +set $dc04, $ff
        +set $dc05, $00
        +line .line
        +set $dc0e, $19
        +cycles 100
        lda $dc04
        eor #$ff
        sec
        sbc #101                        ; the delay and the read, less the timer's start
}

        +set $d011, $1b
        +stolenFrom 20
        +expect 0
        +stolenFrom 58                  ; into a bad line
        +expect 43

        ldx #14
-       lda #20
        sta $d001,x
        dex
        dex
        bpl -
        +set $d015, %00000001
        +stolenFrom 25
        +expect 2 * 5
        +set $d015, %00000101           ; the gap is too short to give back
        +stolenFrom 25
        +expect 2 * 9
        +pass
        +set $d015, $ff
        jmp *
