; Bounces a sprite around the screen, one step a frame.
;
;     vblank run examples/c64/sprite.asm --seconds 2 --screenshot sprite.png

SPRITE_X      = $d000
SPRITE_Y      = $d001
SPRITE_X_HIGH = $d010
RASTER        = $d012
SPRITE_ENABLE = $d015
SPRITE_COLOUR = $d027
SPRITE_SHAPE  = $07f8

LEFT   = 24                     ; where the sprite touches each edge
RIGHT  = 320
TOP    = 50
BOTTOM = 229

        * = $0801
        !word +, 10             ; 10 SYS 2061
        !byte $9e
        !text "2061", 0
+       !word 0

start   sei                     ; an interrupt could make the loop miss its line
        lda #ball / 64
        sta SPRITE_SHAPE
        lda #7                  ; yellow
        sta SPRITE_COLOUR
        lda #1
        sta SPRITE_ENABLE

frame   lda #251                ; move it while the beam is in the lower border
-       cmp RASTER
        bne -
        jsr move_across
        jsr move_down
        jmp frame

move_across
        clc
        lda across
        adc step_x
        sta across
        sta SPRITE_X
        lda across + 1
        adc step_x + 1
        sta across + 1
        sta SPRITE_X_HIGH
        ldx across
        cmp #>RIGHT
        beq +
        cpx #LEFT
        beq turn
        rts
+       cpx #<RIGHT
        bne done
turn    sec
        lda #0
        sbc step_x
        sta step_x
        lda #0
        sbc step_x + 1
        sta step_x + 1
done    rts

move_down
        clc
        lda down
        adc step_y
        sta down
        sta SPRITE_Y
        cmp #TOP
        beq +
        cmp #BOTTOM
        bne done
+       sec
        lda #0
        sbc step_y
        sta step_y
        rts

across  !word LEFT
step_x  !word 2
down    !byte TOP
step_y  !byte 1

!macro row .pixels {
        !byte ^.pixels, >.pixels, <.pixels
}

        !align 63, 0
ball    +row %........########........
        +row %......############......
        +row %....################....
        +row %...####...###########...
        +row %..####...#############..
        +row %..###...##############..
        +row %.####..################.
        +row %.######################.
        +row %########################
        +row %########################
        +row %########################
        +row %########################
        +row %########################
        +row %.######################.
        +row %.######################.
        +row %..####################..
        +row %..####################..
        +row %...##################...
        +row %....################....
        +row %......############......
        +row %........########........
