- name: a 6502 doubles
  model: "6502"
  source: |
    double  asl
            rts
  call: double
  registers: {a: 21}
  expect:
    registers: {a: 42}
    cycles: 8

- name: a 65C02 exits with a code
  model: 65c02
  source: |
    stz $10
    lda #3
    sta $fff0
  expect: {exit_code: 3}

- name: a 68000 multiplies
  model: "68000"
  source: |
    multiply:
            mulu d1,d0
            rts
  call: multiply
  registers: {d0: 12, d1: 11}
  expect:
    registers: {d0: 132}
    cycles: {at_most: 86}
