# These need Acorn's ROMs: vblank roms install bbc
defaults:
  tags: acorn

tests:
  - &hello
    name: a BBC B greets
    model: bbc-b
    path: ../bbc/hello.bas
    expect:
      screen: HELLO FROM THE BBC MICRO

  - <<: *hello
    name: a Master greets
    model: bbc-master

  - name: the bars run
    path: ../bbc/bars.asm
    frames: 20

  - name: an Atom counts
    model: atom
    source: |
      10 FOR I=1 TO 3
      20 PRINT I*I'
      30 NEXT I
      40 END
    expect:
      output: {regexp: '1\s+4\s+9'}
