//go:build unix

#include "textflag.h"

// These follow C's calling convention, and never enter Go. callbacks.go says what they do.

TEXT returnZero<>(SB), NOSPLIT|NOFRAME, $0
	XORL AX, AX
	RET

TEXT returnCount<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ SI, AX
	RET

// The port is in DI, the device in SI, and the button in CX.
TEXT readPad<>(SB), NOSPLIT|NOFRAME, $0
	CMPL    DI, $8
	JAE     none
	CMPB    SI, $1
	JNE     none
	MOVL    DI, DI
	LEAQ    ·pads(SB), AX
	MOVWLSX (AX)(DI*2), AX
	CMPL    CX, $256
	JEQ     done
	CMPL    CX, $16
	JAE     none
	SHRL    CX, AX
	ANDL    $1, AX
done:
	RET
none:
	XORL AX, AX
	RET

GLOBL ·assembled(SB), RODATA, $24
DATA ·assembled+0(SB)/8, $returnZero<>(SB)
DATA ·assembled+8(SB)/8, $returnCount<>(SB)
DATA ·assembled+16(SB)/8, $readPad<>(SB)
