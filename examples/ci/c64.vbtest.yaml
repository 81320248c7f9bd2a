# vblank test examples/ci
defaults:
  options: {firmware: builtin} # so that pictures are the same with and without Commodore's ROMs
  tags: c64

tests:
  - name: BASIC greets and does sums
    path: ../c64/hello.bas
    expect:
      output: [HELLO FROM THE COMMODORE 64!, THE ROOT OF 2 IS 1.41421356]

  - name: machine code greets
    path: ../c64/hello.asm
    expect:
      output: {exact: "HELLO, WORLD!"}

  - name: the lander refuses too long a burn
    path: ../c64/lander.bas
    type: 99
    expect:
      output: 0 TO 15, PLEASE.
      stopped_reason: input

  - name: the raster bars run on an NTSC machine
    path: ../c64/rasterbars.asm
    model: c64-ntsc
    frames: 60

  - name: Starfall scores in decimal
    path: &starfall ../c64/starfall.asm
    write_memory: {address: score, hex: 75 09}
    call: add_score
    registers: {a: $25}
    expect:
      memory: {address: score, hex: 00 10}

  - name: Starfall looks right
    path: *starfall
    until: {address: frame}
    repeat: 31
    expect:
      screenshot: ../testdata/starfall.png

  - name: Starfall's ship stops at the edge, and a frame fits in the border
    path: *starfall
    steps:
      - until: {address: frame}
      - joy2: left
        frames: 45
        expect:
          watch: {peek(SPRITE_X): 24}
      - call: update
        expect:
          cycles: {at_most: 20*63}

  - name: Starfall ends, and begins again
    path: *starfall
    steps:
      - until: {text: GAME OVER}
        expect: {condition: peek(lives) == 0}
      - joy2: fire
        until: {address: frame}
        expect:
          screen: {contains: LIVES 3, absent: GAME OVER}
