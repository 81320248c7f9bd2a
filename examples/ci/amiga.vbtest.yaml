defaults:
  model: a500
  options: {firmware: builtin}
  tags: amiga

tests:
  - name: an Amiga greets
    path: ../amiga/hello.s
    expect:
      output: Hello, world!
      exit_code: 0

  - name: the copper bars look right
    path: ../amiga/copperbars.s
    frames: 20
    expect:
      screenshot: copperbars.png
