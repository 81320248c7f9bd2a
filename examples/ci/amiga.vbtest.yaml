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
    until: {address: frame} # and not frames, which count the system's time to start it too
    repeat: 20
    expect:
      screenshot: copperbars.png
