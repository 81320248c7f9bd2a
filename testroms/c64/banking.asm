; The PLA, RAM under ROM, colour RAM's four bits and the CPU's port.
!source "check.inc"

; Leaves 1 in A if writing to .address changes what is read there, and 0 if not.
!macro writable .address {
        lda .address
        eor #$0f
        sta .address
        eor .address
        and #$0f
        cmp #1
        lda #0
        rol
        eor #1
}

        !for lines, 0, 7 {
                +set $01, $30 + lines
                +writable $a000
                sta $f0
                +writable $e000
                sta $f1
                +writable $d000
                ldx #$35
                stx $01
                +expect ((lines & 3) = 0) | (lines > 4)
                lda $f0
                +expect (lines & 3) != 3
                lda $f1
                +expect (lines & 2) = 0
        }

        +set $01, $37
        +set $e000, $5a                 ; through the ROM
        +set $d800, $f7
        +set $01, $34
        +set $d800, $11                 ; beneath the colours
        lda $e000
        ldx #$35
        stx $01
        +expect $5a
        lda $d800
        and #$0f
        +expect 7

        +set $00, $ff                   ; inputs: pull-ups, and charge that fades
        +set $01, $f5
        +set $00, $07
        lda $01
        +expect $d5
        ldy #0
-       +line 100
        iny
        cpy #90
        bne -
        lda $01
        +expect $15
        +pass
        jmp *
