; A tour of 64tass's syntax.
        *= $1000
load    .macro value, target=$d020
        lda #\value
        beq skip
        sta \2
skip    .endm
        .weak
speed   = 1
        .endweak
speed   = 2
Start   lda later
        lda @w later
_loop   dex
        bne _loop
-       dey
-       bne --
        beq +
        #load speed
+       .load 3, $d021
        jsr used
        jmp start
used    .proc
inner   rts
        .pend
unused  .proc
        brk
        .pend
table   .block
first   .byte 1
        .bend
later   = 5
        .word table.first, used.inner, "ab"
        .for i := 0, i < 3, i += 1
        .byte i*i
        .next
        .rept 2
        nop
        .next
        .if speed == 1
        .byte 1
        .elsif speed == 2
        .byte 2
        .fi
        .byte <$12ff+2, >$12ff+1, -7%2, 7//4, 1|2==2, 2**3, speed > 1 ? 4 : 5, <-1.5
        .byte <(start, used), range(3)*2
        .logical $20
moved   lda moved
        .here
        .null format("%d", start)
        .shift "ab"
        .ptext "a""b"
        .enc "screen"
        .text "@Aa"
        .enc "none"
        .fill 3, [1, 2]
        .comment
        not assembled
        .endc
        .align 8
        .rta start
