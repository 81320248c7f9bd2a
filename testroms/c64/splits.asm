; What depends on the VIC-II's process, for a test that knows which chip is fitted.
; The picture is white, with black dashes where ECM and BMM are on together.
!source "check.inc"

touched = $02                           ; 3 if the sprites met

        ldx #0
-       lda #$a0
        !for page, 4, 7 { sta page * 256,x }
        lda #1
        !for page, $d8, $db { sta page * 256,x }
        lda #%01010101
        sta $2000,x
        inx
        bne -
        +set $d020, 1
        sta $d021

; A pair of sprite 0 begins just before its fetch freezes it. Sprite 1 starts a little
; further right, and meets the frozen pixel only if that has both its bits.
        +set $07f8, $80
        sta $07f9
        +set $d000, <$136
        +set $d002, <$164
        +set $d001, 20
        sta $d003
        +set $d010, 3
        sta $d015
        sta $d01c
        +set $d01d, 1
        +line 100
        lda $d01e
        +line 100
        lda $d01e
        sta touched
        and #%11111100
        +expect 0
        +pass

-       +set $d011, $7b
        +set $d011, $1b
        +cycles 8
        jmp -
