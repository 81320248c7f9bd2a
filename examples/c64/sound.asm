; Plays an A major arpeggio on the SID's first voice, and returns.
;
;     vblank run examples/c64/sound.asm --wav sound.wav

FREQUENCY       = $d400
CONTROL         = $d404
ATTACK_DECAY    = $d405
SUSTAIN_RELEASE = $d406
VOLUME          = $d418
CONTROL_VIC     = $d011

SAWTOOTH = $20
GATE     = $01
CLOCK    = 985248               ; PAL

        * = $0801
        !word +, 10             ; 10 SYS 2061
        !byte $9e
        !text "2061", 0
+       !word 0

start   lda #15
        sta VOLUME
        lda #$09
        sta ATTACK_DECAY
        lda #$a8
        sta SUSTAIN_RELEASE

        ldx #0
play    lda notes,x
        sta FREQUENCY
        lda notes + 1,x
        sta FREQUENCY + 1
        lda #SAWTOOTH | GATE
        sta CONTROL
        ldy #10
        jsr pause
        lda #SAWTOOTH
        sta CONTROL
        ldy #2
        jsr pause
        inx
        inx
        cpx #notes_end - notes
        bne play
        ldy #20                 ; let the last note die away

; Waits for Y frames. Bit 7 of the register is set from line 256 to the bottom.
pause   bit CONTROL_VIC
        bpl pause
-       bit CONTROL_VIC
        bmi -
        dey
        bne pause
        rts

; The oscillator adds its frequency to 24 bits in every cycle.
!macro note .hertz {
        !word .hertz * 16777216.0 / CLOCK + 0.5
}

notes   +note 440.00
        +note 554.37
        +note 659.26
        +note 880.00
        +note 659.26
        +note 554.37
        +note 440.00
notes_end
