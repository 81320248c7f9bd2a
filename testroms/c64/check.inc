; What the test programs share. Each runs with the KERNAL and interrupts off, and
; writes 0 to $D7FF if it passes, or else the number of the check that failed.
; Afterwards it goes on, so that its picture can be compared too.

!set checks = 0

; Fails unless A holds .value.
!macro expect .value {
        !set checks = checks + 1
        cmp #.value
        beq .ok
        lda #checks
        sta $d7ff
.ok
}

!macro pass {
        lda #0
        sta $d7ff
}

!macro set .address, .value {
        lda #.value
        sta .address
}

; Waits for the start of a line from 1 to 255.
!macro line .number {
.before lda $d012
        cmp #.number - 1
        bne .before
        bit $d011
        bmi .before
.wait   cmp $d012
        beq .wait
}

!macro cycles .n {
        !if .n & 1 { bit $ea }
        !fill (.n - 3 * (.n & 1)) / 2, $ea
}

        * = $0801
        !byte $0b, $08, $0a, $00, $9e
        !text "2061", 0, 0, 0
        sei
        lda #$7f
        sta $dc0d
        sta $dd0d
        lda $dc0d
        lda $dd0d
        +set $01, $35
