package c64_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vblank-emu/vblank/machines"
)

var basicSeeds = flag.Uint64("basic.seeds", 60, "random programs to compare with the original BASIC")

// command gives the interpreter a line as if it had been typed, and returns what it
// prints. Lines that follow a tab are typed when it asks for input.
func (r *rig) command(line string) string {
	r.t.Helper()
	const inputLine, afterReadLine = 0x0200, 0xA486
	line, answers, _ := strings.Cut(line, "\t")
	r.poke(inputLine, append([]byte(line), 0)...)
	// Leave the editor's wait for a key as its caller would.
	sp := uint16(r.registers().Get("s"))
	sp += uint16(strings.Index(string(r.peek(0x101+sp, 16)), "\x85\xa4") + 2)
	r.poke(0xCC, 1)
	r.check(r.m.SetRegisters(r.t.Context(), machines.Registers{
		{Name: "pc", Value: afterReadLine}, {Name: "x", Value: 0xFF}, {Name: "y", Value: 0x01}, {Name: "s", Value: uint32(sp)},
	}))
	r.typeText(answers)
	stop := r.run(machines.Limit{Idle: true, Frames: 20_000})
	if stop.Reason != machines.Prompt {
		r.t.Fatalf("%s: stopped for %s after %q", line, stop.Reason, stop.Output)
	}
	return stop.Output
}

func (r *rig) commands(script string) string {
	r.t.Helper()
	var out strings.Builder
	for line := range strings.SplitSeq(script, "¶") {
		out.WriteString(r.command(line))
	}
	return out.String()
}

// The scripts are lines divided by ¶. The original ROMs must print the same.
var basicScripts = []struct{ name, script, want string }{
	{"editing", `20 PRINT 2¶10 PRINT 1¶30 PRINT 3¶20¶10 ?"X"¶LIST`,
		"\n10 PRINT\"X\"\n30 PRINT 3\n"},
	{"list ranges", `1 A¶2 B¶3 C¶LIST 2¶LIST -2¶LIST 2-¶LIST 2-2`,
		"\n2 B\n\n1 A\n2 B\n\n2 B\n3 C\n\n2 B\n"},
	{"abbreviations", "10 P\xcf1,1:G\xcf10:?\xff:DATA?:?\"?\":REM?¶LIST",
		"\n10 POKE1,1:GOTO10:PRINTπ:DATA?:PRINT\"?\":REM?\n"},
	{"line too high", `63999 REM¶64000 REM¶LIST`,
		"\n?SYNTAX  ERROR\n\n63999 REM\n"},
	{"stop and cont", `10 FOR I=1 TO 2:PRINT I:STOP:NEXT¶RUN¶PRINT I*10¶CONT¶CONT¶CONT`,
		" 1\n\nBREAK IN 10\n 10\n 2\n\nBREAK IN 10\n"},
	{"cannot continue", `10 STOP¶RUN¶20 REM¶CONT¶RUN¶?1/0¶CONT`,
		"\nBREAK IN 10\n\n?CAN'T CONTINUE  ERROR\n\nBREAK IN 10\n\n?DIVISION BY ZERO  ERROR\n\n?CAN'T CONTINUE  ERROR\n"},
	{"run from a line", `10 PRINT 1¶20 PRINT A¶A=5:RUN 20¶A=5:GOTO 20¶RUN 15`,
		" 0\n 5\n\n?UNDEF'D STATEMENT  ERROR\n"},
	{"input", "10 INPUT\"N\";A,B$:PRINT A;B$¶RUN\t1,X\n¶RUN\t2\n\"A,B\"\n¶RUN\tX\n3,Y,Z\n¶RUN\t\n",
		"N? 1,X\n 1 X\nN? 2\n?? \"A,B\"\n 2 A,B\nN? X\n?REDO FROM START\nN? 3,Y,Z\n?EXTRA IGNORED\n 3 Y\nN?\n 0\n"},
	{"get", "10 GET A$:IF A$=\"\" THEN 10¶20 WAIT 198,1:GET A:PRINT A$;A¶RUN\t 7¶RUN\tAB",
		"  7\n\n?SYNTAX  ERROR\n"},
	{"direct mode", `INPUT A¶GET A$¶DEF FN A(X)=1¶A$="KEPT"¶PRINT A$`,
		"\n?ILLEGAL DIRECT  ERROR\n\n?ILLEGAL DIRECT  ERROR\n\n?ILLEGAL DIRECT  ERROR\nKEPT\n"},
	{"data", `10 READ A,B$,C$,D:PRINT A;B$;C$;D:READ E¶20 DATA 1," X:", Y :DATA¶30 DATA Z¶RUN¶30¶RUN`,
		" 1  X:Y  0\n\n?SYNTAX  ERROR IN 30\n 1  X:Y  0\n\n?OUT OF DATA  ERROR IN 10\n"},
	{"functions", `10 DEF FN A(X)=X*X:DEF FN B(X)=FN A(X+1)+X:X=7¶20 PRINT FN B(2);X:PRINT FN C(1)¶RUN`,
		" 11  7\n\n?UNDEF'D FUNCTION  ERROR IN 20\n"},
	{"endless recursion", `10 DEF FN A(X)=FN A(X):PRINT FN A(1)¶RUN¶10 N=N+1:GOSUB 10¶RUN¶PRINT N`,
		"\n?OUT OF MEMORY  ERROR IN 10\n\n?OUT OF MEMORY  ERROR IN 10\n 24\n"},
	{"nested loops", `1 FORA=1TO1:FORB=1TO1:FORC=1TO1:FORD=1TO1:FORE=1TO1:FORF=1TO1:FORG=1TO1:FORH=1TO1¶2 FORI=1TO1:PRINT 9:FORJ=1TO1:PRINT 10:FORK=1TO1¶RUN`,
		" 9\n\n?OUT OF MEMORY  ERROR IN 2\n"},
	{"loops", `FOR I=1 TO 0:PRINT I:NEXT:PRINT I¶FOR I=1 TO 2:FOR J=1 TO 9:NEXT I:PRINT I;J¶NEXT¶FOR I%=1 TO 2¶FOR A$=1 TO 2`,
		" 1\n 2\n 3  1\n\n?NEXT WITHOUT FOR  ERROR\n\n?SYNTAX  ERROR\n\n?TYPE MISMATCH  ERROR\n"},
	{"arrays", `DIM A(2,3),B%(300),C$(1):A(2,3)=5:B%(300)=-7.5:PRINT A(2,3);B%(300);D(10);FRE(0)¶PRINT D(11)¶PRINT A(1)¶DIM D(1)¶PRINT D(-1)¶DIM E(9000)¶DIM F(200,200,200)`,
		" 5 -8  0 -27380\n\n?BAD SUBSCRIPT  ERROR\n\n?BAD SUBSCRIPT  ERROR\n\n?REDIM'D ARRAY  ERROR\n\n?ILLEGAL QUANTITY  ERROR\n\n?OUT OF MEMORY  ERROR\n\n?OUT OF MEMORY  ERROR\n"},
	{"string limits", `A$="X":FOR I=1 TO 9:A$=A$+A$:NEXT¶PRINT LEN(A$)¶PRINT "A"+("B"+("C"+"D"))¶PRINT ASC("")¶PRINT MID$("A",0)¶PRINT CHR$(256)¶PRINT VAL("")`,
		"\n?STRING TOO LONG  ERROR\n 128\n\n?FORMULA TOO COMPLEX  ERROR\n\n?ILLEGAL QUANTITY  ERROR\n\n?ILLEGAL QUANTITY  ERROR\n\n?ILLEGAL QUANTITY  ERROR\n 0\n"},
	{"garbage", `POKE 56,12:CLR:DIM A$(20)¶FOR I=0 TO 400:A$(I AND 15)=STR$(I)+"ABCDEFGHIJ":B$=A$(3)+"":NEXT¶PRINT A$(3)B$A$(15);FRE(0)¶DIM B$(200):FOR I=0 TO 200:B$(I)=B$+"":NEXT`,
		" 387ABCDEFGHIJ 387ABCDEFGHIJ 399ABCDEFGHIJ 699\n\n?OUT OF MEMORY  ERROR\n"},
	{"clock", `TI$="123456":PRINT LEFT$(TI$,5);INT(TI/600)¶TI$="12"¶TI=1¶ST=1¶TI%=2:ST$="A":PRINT TI%;ST$`,
		"12345 4529\n\n?ILLEGAL QUANTITY  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n 2 A\n"},
	{"machine code", `POKE 828,232:POKE 829,96:POKE 781,4:SYS 828:PRINT PEEK(781)¶PRINT USR(1)¶POKE 785,180:POKE 786,191:PRINT USR(3)¶POKE 65536,0¶POKE 2,256`,
		" 5\n\n?ILLEGAL QUANTITY  ERROR\n-3\n\n?ILLEGAL QUANTITY  ERROR\n\n?ILLEGAL QUANTITY  ERROR\n"},
	{"files", `OPEN 1,3:PRINT#1,"A",1;:CMD 1,"B":PRINT 2¶PRINT#1:CLOSE 1:PRINT#1¶OPEN 1,0:OPEN 1,0¶OPEN 0,0¶OPEN 2,8,2,"X"¶LOAD"X",8¶SAVE"",8¶LOAD"X",3`,
		"A          1 B\n 2\n\n\n?FILE NOT OPEN  ERROR\n\n?FILE OPEN  ERROR\n\n?NOT INPUT FILE  ERROR\n\n?DEVICE NOT PRESENT  ERROR\n\nSEARCHING FOR X\n?DEVICE NOT PRESENT  ERROR\n\n?MISSING FILE NAME  ERROR\n\n?ILLEGAL DEVICE NUMBER  ERROR\n"},
	{"keyboard as a file", "10 OPEN 1,0:INPUT#1,A$,B:PRINT:PRINT A$;B:INPUT#1,C¶RUN\tHI,2\nX\n",
		"HI,2\nHI 2\nX\n?FILE DATA  ERROR IN 10\n"},
	{"stray words", `END 1¶RESTORE 1¶GO 1¶THEN¶PRINT 1<<2¶PRINT (1¶PRINT 1+¶A$=1¶PRINT -"A"¶IF 1 PRINT¶ON 1 PRINT¶ON -1 GOTO 1`,
		"\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?TYPE MISMATCH  ERROR\n\n?TYPE MISMATCH  ERROR\n\n?SYNTAX  ERROR\n\n?SYNTAX  ERROR\n\n?ILLEGAL QUANTITY  ERROR\n"},
	{"wedge in CHRGET", `10 FOR I=828 TO 848:READ B:POKE I,B:NEXT:SYS 836:PRINT 1+2¶20 DATA 201,58,176,3,76,128,0,96,169,76,133,124,169,60,133,125,169,3,133,126,96¶RUN`,
		" 3\n"},
	{"string from USR", `10 FOR I=828 TO 843:READ B:POKE I,B:NEXT:POKE 785,60:POKE 786,3:A$=USR(0):PRINT A$¶20 DATA 169,1,32,125,180,169,65,160,0,145,98,104,104,76,202,180¶RUN`,
		"A\n"},
	{"own and ignored errors", `10 FOR I=828 TO 838:READ B:POKE I,B:NEXT:POKE 768,61:OPEN 1,8,1,"I":POKE 768,139¶20 PRINT ST:SYS 828:DATA 169,69,133,34,169,3,76,69,164,65,194¶RUN`,
		"-128\n\n?AB  ERROR IN 20\n"},
	{"new", `10 A=1:NEW:PRINT 1¶RUN¶LIST¶PRINT FRE(0)`,
		"-26627\n"},
}

func TestInterpreter(t *testing.T) {
	for _, test := range basicScripts {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(test.want, bootOurs(t).commands(test.script)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			t.Run("original", func(t *testing.T) {
				if got := bootOriginal(t).commands(test.script); got != test.want {
					t.Errorf("the original prints %q", got)
				}
			})
		})
	}
}

// basicMemory is the pointers, the program, the variables and the arrays.
func (r *rig) basicMemory() []byte {
	pointers := r.peek(0x2B, 8)
	return append(pointers, r.peek(0x0801, int(binary.LittleEndian.Uint16(pointers[6:]))-0x0801)...)
}

func TestRandomProgramsRunAsOnOriginal(t *testing.T) {
	ours, theirs := bootOurs(t), bootOriginal(t)
	lenient := uint64(0)
	for seed := range *basicSeeds {
		c := coder{rand.New(rand.NewPCG(seed, 5)), []int{0, 0, 2, 20}[seed%4]}
		lines := c.program()
		script := "PRINT CHR$(147):POKE 829,0¶NEW¶" + strings.Join(lines, "¶")
		ours.commands(script)
		theirs.commands(script)
		if diff := cmp.Diff(theirs.basicMemory(), ours.basicMemory()); diff != "" {
			t.Fatalf("seed %d: the stored program differs (-original +ours):\n%s", seed, diff)
		}
		// An error ends a run early, so go on from each line in turn.
		commands := []string{"RUN"}
		for line := 20; line <= 200; line += 30 {
			commands = append(commands, fmt.Sprint("GOTO ", line), c.fill("PRINT ~n;~s", 3))
		}
		for _, command := range commands {
			if len(command) > 88 {
				continue
			}
			want, got := theirs.command(command), ours.command(command)
			if got != want && c.sloppiness > 0 && strings.Contains(got, "TYPE MISMATCH") {
				lenient++ // the original misses a number plus a string before a comparison
				break
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d: after %s (-original +ours):\n%s\n%s", seed, command, diff, ours.command("LIST"))
			}
		}
	}
	if lenient > *basicSeeds/50 {
		t.Errorf("%d programs differ by a TYPE MISMATCH", lenient)
	}
}
