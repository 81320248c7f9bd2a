; Stable raster bars across the whole width of a PAL screen, between two captions.
;
;     vblank run examples/c64/rasterbars.asm --seconds 2 --screenshot bars.png
;
; An interrupt arrives up to seven cycles late, depending on the instruction that
; it meets. A second one that meets only NOPs is at most one cycle late, and reading
; the raster counter just as it changes takes that cycle out too. From there the
; code counts cycles: 63 a line, less the 43 that the VIC-II takes on every eighth.

CONTROL    = $d011
RASTER     = $d012
IRQ_FLAGS  = $d019
IRQ_MASK   = $d01a
BORDER     = $d020
BACKGROUND = $d021
SCREEN     = $0400
COLOUR_RAM = $d800

FIRST_LINE = 91                 ; of the bars: a bad line, as it is 51 + 8n
ROWS       = 15                 ; of text that they cover
LINES      = ROWS * 8
BARS       = 6
BAR_HEIGHT = 13

phase      = $02                ; goes up by one a frame
angle      = $03

        * = $0801
        !word +, 10             ; 10 SYS 2061
        !byte $9e
        !text "2061", 0
+       !word 0

start   sei
        lda #$7f                ; no interrupts from the CIAs
        sta $dc0d
        sta $dd0d
        bit $dc0d
        bit $dd0d
        lda #$35                ; RAM in place of the ROMs, for our own vectors
        sta $01
        lda #<ignore
        sta $fffa
        lda #>ignore
        sta $fffb
        lda #0
        sta BORDER
        sta BACKGROUND
        sta phase
        jsr draw_text
        lda #$1b
        sta CONTROL
        jsr await_top
        lda #1
        sta IRQ_MASK
        cli
idle    jmp idle

!macro next_irq .handler, .line {
        lda #<.handler
        sta $fffe
        lda #>.handler
        sta $ffff
        lda #.line
        sta RASTER
        lda #1
        sta IRQ_FLAGS
}

!macro wait .cycles {
        !if .cycles & 1 {
                bit phase
                !fill (.cycles - 3) / 2, $ea
        } else {
                !fill .cycles / 2, $ea
        }
}

await_top
        +next_irq rough, FIRST_LINE - 4
        rts

; The idle loop keeps nothing in the registers, so the handlers save none.
rough   +next_irq steady, FIRST_LINE - 3
        tsx
        cli
        !fill 20, $ea

        !align 255, 0           ; a branch across a page would cost a cycle
steady  txs                     ; forget the second interrupt
        +wait 44
        lda RASTER
        cmp RASTER
        beq +                   ; a cycle longer if the line has not yet changed
+       +wait 63 + 52

; Each pair of stores lands in the horizontal blank before its line.
bars
!for .line, 0, LINES - 1 {
        lda colours + .line
        sta BORDER
        sta BACKGROUND
        !if .line & 7 {
                jsr rest_of_line
        } else {
                +wait 63 - 43 - 12
        }
}
        lda #0
        bit phase
        sta BORDER
        sta BACKGROUND

        inc phase
        jsr draw_bars
        jsr shimmer
        jsr await_top
ignore  rti

rest_of_line
        +wait 63 - 12 - 12      ; less the stores, and JSR and RTS
        rts

; Paints the bars into the table of line colours, from back to front.
draw_bars
        lda #0
        ldx #LINES / 2 - 1
-       sta colours,x
        sta colours + LINES / 2,x
        dex
        bpl -
        lda phase
        sta angle
        ldy #0
.bar    ldx angle
        lda sine,x
        tax
        !for .line, 0, BAR_HEIGHT - 1 {
                lda shades + .line,y
                sta colours + .line,x
        }
        lda angle
        clc
        adc #17
        sta angle
        tya
        clc
        adc #BAR_HEIGHT
        tay
        cpy #BARS * BAR_HEIGHT
        beq +
        jmp .bar
+       rts

; Sends a highlight along the title.
shimmer lda phase
        lsr
        tay
        ldx #39
-       tya
        and #15
        sty angle
        tay
        lda glow,y
        sta COLOUR_RAM + 2 * 40,x
        ldy angle
        iny
        dex
        bpl -
        rts

draw_text
        ldx #0
-       !for .page, 0, 3 {
                lda #' '
                sta SCREEN + .page * 250,x
                lda #12
                sta COLOUR_RAM + .page * 250,x
        }
        inx
        cpx #250
        bne -
        ldx #39
-       lda title,x
        sta SCREEN + 2 * 40,x
        lda caption,x
        sta SCREEN + 22 * 40,x
        dex
        bpl -
        rts

title   !scr "          * * *  vblank  * * *          "
caption !scr "  stable raster bars, 63 cycles a line  "
glow    !byte 14, 14, 14, 14, 14, 3, 3, 13, 1, 1, 1, 13, 3, 3, 14, 14

; Each bar climbs the palette by brightness to white, and goes down again.
!macro bar .a, .b, .c, .d, .e, .f {
        !byte .a, .b, .c, .d, .e, .f, 1, .f, .e, .d, .c, .b, .a
}
shades  +bar 6, 6, 4, 4, 10, 15         ; violet
        +bar 6, 6, 14, 14, 3, 3         ; blue
        +bar 11, 11, 12, 12, 15, 15     ; steel
        +bar 11, 5, 5, 5, 13, 13        ; green
        +bar 9, 8, 8, 7, 7, 7           ; gold
        +bar 9, 2, 2, 10, 10, 7         ; red

sine    !for .i, 0, 255 {
                !byte (LINES - BAR_HEIGHT) / 2.0 * (1 + sin(.i * 3.14159265 / 128)) + 0.5
        }

colours !fill LINES
