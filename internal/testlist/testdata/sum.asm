        !source "numbers.inc"
        brk
go      lda #SEVEN + EXTRA
        sta $0300
        rts
