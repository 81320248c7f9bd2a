package testrom

import "encoding/binary"

// GB returns a Game Boy cartridge.
func GB() []byte {
	rom := make([]byte, 32<<10)
	copy(rom[0x100:], []byte{0x00, 0xC3, 0x50, 0x01}) // nop; jp $0150
	copy(rom[0x134:], "VBLANK PADS")
	for _, b := range rom[0x134:0x14D] {
		rom[0x14D] -= b + 1
	}
	copy(rom[0x150:], []byte{
		0xF3,                   // di
		0x3E, 0x80, 0xE0, 0x26, // NR52 = $80: sound on
		0x3E, 0x22, 0xE0, 0x25, // NR51 = $22: channel 2 on both sides
		0x3E, 0x77, 0xE0, 0x24, // NR50 = $77: full volume
		0x3E, 0x80, 0xE0, 0x16, // NR21 = $80: a square wave
		0x3E, 0xF0, 0xE0, 0x17, // NR22 = $F0: loud, with no envelope
		0x3E, 0xD6, 0xE0, 0x18, // NR23 = $D6: 131072 / (2048 - $6D6) is 440 Hz
		0x3E, 0x86, 0xE0, 0x19, // NR24 = $86: start
		0x11, 0x00, 0x00, // ld de, 0
	})
	loop := []byte{
		0xF0, 0x44, 0xFE, 144, 0x28, 0xFA, // wait while LY is 144
		0xF0, 0x44, 0xFE, 144, 0x20, 0xFA, // and until it is again
		0x13,             // inc de
		0x21, 0x10, 0xC0, // ld hl, GBFrames
		0x7B, 0x22, // ld a, e; ld (hl+), a
		0x7A, 0x22, // ld a, d; ld (hl+), a
		0x3E, 0x20, 0xE0, 0x00, // P1 = $20: the directions
		0xF0, 0x00, 0xF0, 0x00, // ld a, (P1), twice for the lines to settle
		0xE6, 0x0F, // and $0F
		0xCB, 0x37, // swap a
		0x47,                   // ld b, a
		0x3E, 0x10, 0xE0, 0x00, // P1 = $10: the buttons
		0xF0, 0x00, 0xF0, 0x00, // ld a, (P1), twice
		0xE6, 0x0F, // and $0F
		0xB0,       // or b
		0x2F,       // cpl
		0x77,       // ld (hl), a
		0xC6, 0xFF, // add $FF: a carry if any is held
		0x9F,       // sbc a
		0xE0, 0x47, // BGP = a: every shade white, or black
		0xC3, 0x70, 0x01, // jp $0170
	}
	copy(rom[0x170:], loop)
	return rom
}

// GBA returns a Game Boy Advance cartridge.
func GBA() []byte {
	rom := make([]byte, 4<<10)
	binary.LittleEndian.PutUint32(rom, 0xEA00002E) // b $080000C0
	copy(rom[0xA0:], "VBLANK PADS")
	rom[0xB2] = 0x96 // a fixed value
	rom[0xBD] -= 0x19
	for _, b := range rom[0xA0:0xBD] {
		rom[0xBD] -= b
	}
	for i, word := range []uint32{
		0xE3A00301, // mov r0, #$04000000: the registers
		0xE3A01402, // mov r1, #GBARAM
		0xE3A02405, // mov r2, #$05000000: the palette
		0xE3A04000, // mov r4, #0
		0xE5804000, // str r4, [r0]: DISPCNT shows only the backdrop
		0xE3A03080, // mov r3, #$80
		0xE5803084, // str r3, [r0, #$84]: sound on
		0xE3A03077, // mov r3, #$77
		0xE3833C22, // orr r3, r3, #$2200
		0xE3833802, // orr r3, r3, #$20000
		0xE5803080, // str r3, [r0, #$80]: channel 2 on both sides, at full volume
		0xE3A03080, // mov r3, #$80
		0xE3833CF0, // orr r3, r3, #$F000
		0xE5803068, // str r3, [r0, #$68]: a loud square wave
		0xE3A030D6, // mov r3, #$D6
		0xE3833C86, // orr r3, r3, #$8600
		0xE580306C, // str r3, [r0, #$6C]: start, at the Game Boy's pitch

		0xE5D03006, // loop: ldrb r3, [r0, #6]: VCOUNT
		0xE35300A0, // cmp r3, #160
		0x0AFFFFFC, // beq loop
		0xE5D03006, // wait: ldrb r3, [r0, #6]
		0xE35300A0, // cmp r3, #160
		0x1AFFFFFC, // bne wait
		0xE2844001, // add r4, r4, #1
		0xE1C141B0, // strh r4, [r1, #$10]
		0xE5903130, // ldr r3, [r0, #$130]: KEYINPUT
		0xE1E03003, // mvn r3, r3
		0xE1B03B03, // movs r3, r3, lsl #22
		0xE1A03B23, // mov r3, r3, lsr #22
		0xE1C131B2, // strh r3, [r1, #$12]
		0x03A03C7C, // moveq r3, #$7C00: blue
		0x13A0301F, // movne r3, #$1F: red
		0xE1C230B0, // strh r3, [r2]
		0xEAFFFFEE, // b loop
	} {
		binary.LittleEndian.PutUint32(rom[0xC0+4*i:], word)
	}
	return rom
}
