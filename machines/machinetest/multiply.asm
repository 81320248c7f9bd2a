; The routine that this package's documentation tests.

factor = $fb
bits   = $fc

        * = $c000

; Returns the low byte of A times X in A.
multiply
        sta factor
        stx bits
        lda #0
        ldx #8
next    asl
        asl bits
        bcc +
        clc
        adc factor
+       dex
        bne next
        rts
