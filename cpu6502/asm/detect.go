package asm

func (j *job) detect() *assembler { return j.assemble(ACME, false) }
