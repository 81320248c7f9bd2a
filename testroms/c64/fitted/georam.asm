; For georam=512. Its window shows the page that the latches choose, and blocks repeat
; beyond the last.
!source "../check.inc"

!macro show .block, .page {
        +set $dfff, .block
        +set $dffe, .page
}

        +show 0, 0
        +set $de05, 1
        +show 0, 63
        +set $de05, 2
        +show 31, 0
        +set $de05, 3

        +show 32, 0
        lda $de05
        +expect 1
        +show 0, 63
        lda $de05
        +expect 2
        +show 31, 0
        lda $de05
        +expect 3
        +pass
        jmp *
