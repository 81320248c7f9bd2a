; Prints a line through the KERNAL and returns.
;
;     vblank run examples/c64/hello.asm

CHROUT  = $ffd2

        * = $0801
        !word +, 10             ; 10 SYS 2061
        !byte $9e
        !text "2061", 0
+       !word 0

start   ldx #0
-       lda message,x
        beq done
        jsr CHROUT
        inx
        bne -
done    rts

message !pet "hello, world!", 13, 0
