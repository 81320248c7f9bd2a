# Every field of version 1. Users keep such files, so this one is only ever added to.
version: 1
x-bare: &bare {model: 6502}
defaults:
  options: {firmware: builtin}
  timeout_secs: 5
  tags: golden

tests:
  - path: sum.asm
    <<: *bare
    address: $2000
    entry: go
    dialect: acme
    define: {EXTRA: $10}
    include: lib
    symbols: sum.lbl
    expect:
      stopped_reason: [prompt, exit]
      registers: {a: 23}
      memory: {address: result, bytes: [SEVEN + 16]}
      cycles: {exact: 12, at_most: 3*4, at_least: 1e1}

  - name: text
    source: |
      10 INPUT "NAME";N$
      20 PRINT "HELLO ";N$;LEN(N$)
    type: no
    expect:
      output: {contains: [HELLO NO, "2\n"], exact: "NAME? NO\nHELLO NO 2", regexp: '^HELLO \w+ 2$', absent: ERROR}
      screen: READY.

  - name: an error
    source: 10 PRINT 1/0
    expect:
      error: {message: division by zero, line: 10}

  - name: an exit
    source: 10 POKE 55295,7
    expect: {exit_code: 7}

  - name: routines
    <<: *bare
    source: |
      bump inc $0800
           rts
    steps:
      - write_memory:
          - {address: $0800, hex: 0800}
          - {address: 0x0802, values: [$1234, bump], bits: 16, space: ram}
          - {address: "&806", hex: 1e30}
      - call: bump
        registers: {x: $20}
        repeat: 3
        expect:
          cycles: 3*12
          registers: {x: 32}
          memory: [{address: 2048, hex: 0b00 3412 0010 1e30}, {address: 2048, hex: fb, mask: 0f}]
    expect:
      watch: {peek16($802): $1234}
      condition: [peek($800) == 11, x > 3]

  - name: controls
    source: |
      start sei
            lda #$7f
            sta $dc00
      loop  lda $dc01
            sta $02
            lda $dc00
            and #$10
            cmp $04
            sta $04
            beq loop
            inc $03
            jmp loop
    start: yes
    steps:
      - until: {address: loop}
        write_memory: {address: 2, hex: ff 00 10}
      - {keys: SPACE, frames: 2, expect: {watch: {peek(2): $EF}, frames: 2}}
      - {joy1: up, cycles: 1_000, expect: {watch: {peek(2): $FE}}}
      - {seconds: 0.1, expect: {watch: {peek(2): $FF}}}
      - {joy2: fire, autofire: 2, frames: 8, expect: {watch: {peek(3): 4}}}
      - {paddles: {number: 1, position: 99, fire: on}, until: {condition: peek(2) == $FB}}
      - {mouse: {port: 1, dx: 4, dy: -4, left: true, right: false, middle: no}, frames: 1, expect: {watch: {peek(2): $EF}}}
      - until: {stable_frames: 2}

  - name: a disk
    options: {sid: 8580}
    drives: {8: "blank:d64"}
    steps:
      - type: '10 PRINT "SAVED"\nSAVE "A",8\nNEW\nLOAD "A",8\nRUN'
        expect: {output: SAVED}
      - {type: PRINT 6*, no_return: true, frames: 50}
      - {keys: 7}
      - {keys: RETURN, until: {text: '^ 42'}}
      - drives: {8: none}
        until: prompt

  - name: a state and a picture
    state: ready.vbstate
    type: POKE 53280,2:POKE 53265,11:POKE 55295,0
    expect: {screenshot: red.png, exit_code: 0}

  - name: arguments
    model: a500
    arguments: [one, 2]
    source: |
      start: move.l  d0,d7
             move.w  #$141,$dff030
             moveq   #0,d0
             rts
    expect:
      registers: {d7: 6}
      serial: A

  - name: a tune
    source: rts
    song: 2
    skip: it is no SID file
