; What an address error leaves when the user's stack, MOVE's destination or an interrupt's
; handler is odd. The rules are those of cputester's cases. It writes 0 to the exit port if
; it passes, or else the number of the check that failed.

	opt	o-

EXIT	equ	$f0ff00
INTENA	equ	$dff09a
INTREQ	equ	$dff09c
ODD	equ	$30001			; the user's stack pointer

; expect fails unless \2 holds the long \1.
expect	macro
	addq.b	#1,d7
	cmp.l	#\1,\2
	bne	exit
	endm

; user goes on in user mode with an odd stack. An address error comes back at \1.
user	macro
	lea	\1,a5
	lea	ODD,a0
	move.l	a0,usp
	lea	exit,a0
	move.w	#$0700,sr
	endm

	org	$40000

	move.l	#super,$80.w
	trap	#0
super	move.w	#$7fff,INTENA
	move.w	#$7fff,INTREQ
	move.l	#caught,$c.w
	moveq	#0,d7

	user	.bsr
.1	bsr.w	exit
.bsr	expect	.1+2,d2
	expect	ODD-4,a4

	user	.jsr
.2	jsr	(a0)
.jsr	expect	.2+2,d2
	expect	ODD-4,a4

	user	.jsrFar
.3	jsr	0(a0)
.jsrFar	expect	.3+4,d2

	user	.pea
.4	pea	(a0)
.pea	expect	.4+4,d2
	expect	ODD-4,a4

	user	.peaAbs
.5	pea	$1234.w
.peaAbs	expect	.5+4,d2

	user	.link
.6	link	a0,#-8
.link	expect	.6+6,d2
	expect	ODD,a4
	expect	ODD-4,a0

	lea	ODD,a0
	moveq	#1,d6			; Z is left alone, since the high word is zero
	lea	.set,a5
	move.w	#$1f,ccr
	move.l	d6,2(a0)
.set	expect	$2717,d3
	moveq	#0,d6
	lea	.clear,a5
	move.w	#0,ccr
	move.l	d6,2(a0)
.clear	expect	$2700,d3

	lea	.soft,a5
	move.l	#$123,$64.w
	move.w	#$c004,INTENA
	move.w	#$8004,INTREQ
	stop	#$2000
.soft	expect	$1e,d0			; a read of the supervisor's program, by no instruction
	expect	25,d1			; the vector's number, in place of an opcode
	expect	$64,d2

	moveq	#0,d7
exit	move.b	d7,EXIT
	bra.s	exit

; caught puts the frame's first word in d0, its opcode in d1, its PC in d2 and its SR in
; d3, and USP in a4.
caught	moveq	#0,d0
	moveq	#0,d1
	moveq	#0,d3
	move.w	(sp),d0
	move.w	6(sp),d1
	move.w	8(sp),d3
	move.l	10(sp),d2
	move.l	usp,a4
	lea	14(sp),sp
	jmp	(a5)
