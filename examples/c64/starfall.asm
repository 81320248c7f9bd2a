; Starfall: catch the stars before they land on the town.
; Joystick in port 2: left and right steer, fire flies faster and starts a new game.
;
;     vblank run examples/c64/starfall.asm --seconds 1 --screenshot starfall.png
;
; Its tests are in examples/starfall_test.go.

SCREEN        = $0400
SPRITE_SHAPE  = $07f8
SPRITE_X      = $d000
SPRITE_Y      = $d001
SPRITE_X_HIGH = $d010
RASTER        = $d012
SPRITE_ENABLE = $d015
SPRITE_MULTI  = $d01c
BORDER        = $d020
BACKGROUND    = $d021
SPRITE_SHARED = $d025
SPRITE_COLOUR = $d027
SID           = $d400
COLOURS       = $d800
JOYSTICK      = $dc00

cell = $fb                      ; points at a row of the screen,
tint = $fd                      ; and this at its colours

STARS   = 3
SPACING = 64                    ; lines from one star to the next
LEFT    = 12                    ; across, the unit is two pixels
RIGHT   = 160
REACH   = 10                    ; how far off centre a catch may be
SHIP_Y  = 180
GROUND  = 226

        * = $0801
        !word +, 10             ; 10 SYS 2061
        !byte $9e
        !text "2061", 0
+       !word 0

start   sei
        jsr set_up
new_game
        jsr draw_scene
        jsr line_up
frame   jsr wait_for_beam
        jsr update
        lda lives
        bne frame

game_over
        ldx #8
-       lda farewell,x
        sta SCREEN + 7 * 40 + 15,x
        lda #1
        sta COLOURS + 7 * 40 + 15,x
        dex
        bpl -
        lda #1
        sta SPRITE_ENABLE
        lda #%10000             ; fire must be let go, then pressed
-       bit JOYSTICK
        beq -
-       bit JOYSTICK
        bne -
        jmp new_game

; Returns when the beam has just entered the lower border.
wait_for_beam
        lda #251
-       cmp RASTER
        beq -
-       cmp RASTER
        bne -
        rts

; Does all the work of one frame.
update  lda JOYSTICK
        eor #$ff
        jsr steer
        ldx #STARS
-       jsr fall
        dex
        bne -
        jsr place_sprites
        jmp show_status

; Moves the ship. A has a bit set for each closed switch of the joystick.
steer   ldy #2
        tax
        and #%10000
        beq +
        ldy #4
+       txa
        and #%1100
        beq @done
        cmp #%1000
        beq @right
@left   lda #LEFT
        cmp ship_x
        beq @done
        dec ship_x
        dey
        bne @left
        rts
@right  lda #RIGHT
        cmp ship_x
        beq @done
        inc ship_x
        dey
        bne @right
@done   rts

; Moves star X down, and sees whether it is caught or lost. Keeps X.
fall    clc
        lda fraction,x
        adc speed
        sta fraction,x
        lda down,x
        adc speed + 1
        sta down,x
        cmp #GROUND
        bcs missed
        cmp #SHIP_Y - 12
        bcc @done
        cmp #SHIP_Y + 12
        bcs @done
        lda across,x
        jsr in_reach
        bcc caught
@done   rts

missed  lda lives
        beq next_star
        dec lives
        lda #$81                ; noise
        ldy #6
        jsr play
        jmp next_star

caught  lda #$25
        jsr add_score
        lda speed + 1           ; each catch makes them faster, up to a point
        cmp #3
        bcs +
        lda speed
        adc #8
        sta speed
        bcc +
        inc speed + 1
+       lda #$11                ; triangle
        ldy #70
        jsr play

; Puts star X back in the sky, behind the one that is highest.
next_star
        ldy ahead - 1,x
        lda down,y
        sec
        sbc #SPACING
        bcs +
        lda #0
+       sta down,x
        jsr random
        lsr
        clc
        adc #LEFT + 10
        sta across,x
        rts

; Clears the carry if a star at A is over the ship.
in_reach
        sec
        sbc ship_x
        clc
        adc #REACH
        cmp #2 * REACH + 1
        rts

; Adds A to the score, which is four decimal digits and stops at 9999.
add_score
        sed
        clc
        adc score
        sta score
        lda score + 1
        adc #0
        bcc +
        lda #$99
        sta score
+       sta score + 1
        cld
        rts

; Returns the next of 256 numbers in A: five times the last, plus 111.
random  lda seed
        asl
        asl
        clc
        adc seed
        clc
        adc #111
        sta seed
        rts

; Starts a sound with the waveform A and the pitch Y.
play    sty SID + 1
        ldy #0
        sty SID + 4
        sta SID + 4
        rts

place_sprites
        ldx #STARS
        ldy #2 * STARS
-       lda across,x
        asl
        sta SPRITE_X,y
        rol high_bits
        lda down,x
        sta SPRITE_Y,y
        dey
        dey
        dex
        bpl -
        lda high_bits
        sta SPRITE_X_HIGH
        rts

show_status
        lda lives
        ora #'0'
        sta SCREEN + 38
        ldx #7
        lda score + 1
        jsr @digits
        lda score
@digits pha
        lsr
        lsr
        lsr
        lsr
        jsr @digit
        pla
        and #15
@digit  ora #'0'
        sta SCREEN,x
        inx
        rts

set_up  ldx #STARS
-       lda #star / 64
        sta SPRITE_SHAPE,x
        lda paints,x
        sta SPRITE_COLOUR,x
        dex
        bpl -
        stx JOYSTICK            ; $FF, so that no key is mistaken for the joystick
        lda #ship / 64
        sta SPRITE_SHAPE
        lda #1
        sta SPRITE_MULTI
        sta SPRITE_SHARED + 1   ; white
        lda #3                  ; cyan
        sta SPRITE_SHARED
        lda #0
        sta BORDER
        sta BACKGROUND
        sta SID + 6             ; sounds die away by themselves
        lda #$09
        sta SID + 5
        lda #15
        sta SID + 24
        rts

; Sets the variables for a new game.
line_up ldx #opening_end - opening - 1
-       lda opening,x
        sta variables,x
        dex
        bpl -
        jsr place_sprites
        lda #%1111
        sta SPRITE_ENABLE
        rts

draw_scene
        lda #0
        sta cell
        sta tint
        tax                     ; the row
        lda #>SCREEN
        sta cell + 1
        lda #>COLOURS
        sta tint + 1
@row    ldy #39
@cell   jsr draw_cell
        dey
        bpl @cell
        clc
        lda cell
        adc #40
        sta cell
        sta tint
        bcc +
        inc cell + 1
        inc tint + 1
+       inx
        cpx #25
        bne @row
        rts

; Draws the cell in row X and column Y. Keeps both.
draw_cell
        txa
        beq @status
        cmp roofs,y
        bcs @town
        lda sky_colours,x
        sta (tint),y
        lda sky,x
        bne @put
        jsr random              ; the night has a far star here and there
        cmp #12
        bcs @blank
        lda #'.'
        bne @put
@town   beq @blank
        lda #7
        sta (tint),y
        jsr random              ; and some of the town is awake
        cmp #100
        bcs @blank
        lda #':'
        bne @put
@status lda #14
        sta (tint),y
        lda status,y
        bne @put
@blank  lda #' '
@put    sta (cell),y
        rts

status  !scr " score 0000     starfall        lives 3 "
farewell
        !scr "game over"

; The sunset is bars that thicken towards the horizon.
sky     !fill 10, 0
        !byte $64, $6f, $79, $62, $f8, $f7, $f7, $e3, $e3, $e3, $e3, $a0, $a0, $a0, $a0
sky_colours
        !byte 0, 15, 12, 1, 12, 15, 11, 12, 14, 11
        !byte 6, 6, 6, 6, 6, 4, 4, 4, 10, 10, 10, 7, 7, 7, 7
roofs   !byte 22, 22, 20, 20, 20, 23, 21, 21, 18, 18, 18, 22, 22, 23, 20, 20, 21, 21, 23, 23
        !byte 22, 22, 19, 19, 19, 21, 23, 23, 20, 20, 17, 17, 20, 22, 22, 23, 21, 21, 21, 22
paints  !byte 14, 7, 1, 13
ahead   !byte 3, 1, 2           ; the star that each one follows down

; What the variables hold when a game begins.
opening !byte 86, 40, 130, 60
        !byte SHIP_Y, 2 * SPACING, SPACING, 0
        !fill 4, 0
        !word $0100, 0
        !byte 3
opening_end

; In the three tables the ship comes first, and then the stars.
variables
across
ship_x  !fill 4
down    !fill 4
fraction
        !fill 4
speed   !word 0                 ; 256ths of a line, each frame
score   !word 0
lives   !byte 0

seed    !byte 1
high_bits
        !byte 0

!macro row .pixels {
        !byte ^.pixels, >.pixels, <.pixels
}

        !align 63, 0
star    +row %...........##...........
        +row %...........##...........
        +row %..........####..........
        +row %..........####..........
        +row %.........######.........
        +row %.........######.........
        +row %.######################.
        +row %..####################..
        +row %....#####.####.#####....
        +row %.....####.####.####.....
        +row %......############......
        +row %.......##.####.##.......
        +row %.......###....###.......
        +row %......############......
        +row %......############......
        +row %.....#####....#####.....
        +row %.....###........###.....
        +row %....##............##....
        !fill 10, 0

; Multicolour: each pair of bits is one wide pixel.
ship    !fill 15, 0
        +row %...........#.#..........
        +row %.........###.#.#........
        +row %.......###.#.#.#.#......
        +row %.......#.#.#.#.#.#......
        +row %.......#.#.#.#.#.#......
        +row %....################....
        +row %..####################..
        +row %###.###.###.#.###.###.##
        +row %###.###.###.#.###.###.##
        +row %###.###.###.#.###.###.##
        +row %..#.#.#.#.#.#.#.#.#.#...
        +row %....#.#.#.#.#.#.#.#.....
        +row %......##........##......
        +row %....####........####....
        !fill 7, 0
