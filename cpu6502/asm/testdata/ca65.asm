; A tour of ca65's syntax.
.macpack generic
.macpack longbranch
.define WIDTH 40
.define twice(n) n*2
.enum Colour
        black
        red = 2
        cyan
.endenum
.struct Point
        xpos .word
        ypos .byte
.endstruct
.macro  load value, target
        .local skip
        lda #value
        beq skip
  .ifnblank target
        sta target
  .endif
skip:   .byte .paramcount
.endmacro
.zeropage
ptr:    .res 2
.rodata
text:   .asciiz "a;b\"
.bss
buffer: .res 16
.code
.proc main
        lda ptr
        lda a:ptr
        lda later
        lda z:later
@loop:  lda text,x
        sta buffer,x
        bne @loop
:       dex
        bne :-
        beq :+
inner:  asl a
:       load 1, $d020
        load Colour::cyan
        add #WIDTH
        jeq inner
        jne other
        rts
.endproc
other:  jmp main::inner
later = 5
count .set 0
.repeat 3, i
count .set count + i
        .byte count
.endrepeat
.if WIDTH > 40
        .byte 1
.elseif .defined(later) .and (.not .defined(nothing))
        .byte 2
.else
        .byte 3
.endif
.charmap 'q', 1
        .byte >$12ff+1, 1|2+3, 2*3&1, twice 4
        .byte Point::ypos, .sizeof(Point), .sizeof(main), "q", <*, <*
        .dbyt $1234
        .lobytes main, other
        .hibytes main, other
