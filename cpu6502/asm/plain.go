package asm

import "strings"

var (
	plainIf    = &family{"if ifdef ifndef", "else elseif elif", "endif"}
	plainMacro = &family{open: "macro", close: "endmacro endm"}
	plainRept  = &family{open: "rept repeat", close: "endr endrepeat"}
)

// plainDirectives are the spellings that are no sign of any one assembler.
func plainDirectives() map[string]directive {
	return dotted(table(map[string]directive{
		"org": (*assembler).origin,
		"byte db defb dfb dcb fcb text ascii asc defm fcc .byt .string": dataBytes,
		"word dw defw .addr":              dataWords,
		".dword":                          data32,
		"dc":                              func(a *assembler) { numbers(layout{size: a.sizeExtension()})(a) },
		"asciiz asciz":                    zeroTerminated,
		"hex":                             hexBytes,
		"ds":                              func(a *assembler) { a.pad(a.sizeExtension() * a.count()) },
		"defs rmb .res .dsb .space .fill": reserve,
		"align":                           align,
		"include":                         (*assembler).include,
		"incbin":                          includeBinary,
		"define .equ":                     plainDefine,
		"end":                             plainEnd,
	}))
}

func plainSyntax() *syntax {
	// A source that mixes dialects is read as plain, so it knows the
	// directives that mean the same wherever they are met.
	borrowed := map[string]directive{
		"equb equs": dataBytes, "equw": dataWords, "equd": data32, ".null": zeroTerminated,
		"processor .setcpu .cpu": (*assembler).selectCPU,
	}
	acme := acmeDirectives()
	for name := range strings.FieldsSeq("!8 !by !byte !16 !wo !word !text !tx !pet !scr !raw !fill !hex !to !cpu !binary !bin !source !src") {
		borrowed[name] = acme[name]
	}
	flow := dotted(table(map[string]directive{
		"if":             plainIf.conditional((*assembler).condition),
		"ifdef":          plainIf.conditional(ifDefined),
		"ifndef":         plainIf.conditional(ifUndefined),
		plainIf.middle:   plainIf.otherwise,
		plainIf.close:    plainIf.end,
		"macro":          func(a *assembler) { a.textMacro(a.needName(), plainMacro) },
		plainMacro.close: plainMacro.end,
		plainRept.open:   func(a *assembler) { repeat(a, plainRept, a.turn) },
		plainRept.close:  plainRept.end,
	}))
	// These words are common labels, so they need their dot.
	delete(flow, "repeat")
	return &syntax{
		comment: ";", slashComments: true, blockComments: true, separator: ':', colonLabels: true,
		namePrefixes: ".@", cheapPrefixes: ".@", zones: true, foldsCase: true,
		ampersandBase: 16, hexSuffix: true, escapes: true, encoding: ascii,
		optionalDot: true, namedParameters: true, parameterMarks: `\`,
		operators: precedence(
			"||", "&&",
			"== =→== != <>→!= < > <= >=",
			"<_ >_",
			"|", "^", "&",
			"<< >>",
			"+ -",
			"* / % mod→%",
			"-_ +_ ~_ !_",
		),
		functions:  mathFunctions(map[string]function{"low": bitField(0, 0xff), "high": bitField(8, 0xff)}),
		directives: table(borrowed, flow, plainDirectives()),
		definers: dotted(table(map[string]definer{
			"= := equ": defineConstant,
			".set":     defineVariable,
			"macro":    func(a *assembler, _ int, name string) { a.textMacro(name, plainMacro) },
		})),
		statement: plainStatement, operand: plainOperand, setPC: (*assembler).origin, call: callWithText,
	}
}

func plainStatement(a *assembler) outcome {
	switch c := a.at(0); {
	case c == '+' || c == '-':
		a.defineUnnamed(a.zone, a.repeated())
		return prefix
	case c == '*' && a.inFirstColumn(a.pos):
		// Old listings start a comment with a star.
		if ahead := a.span; ahead.accept("*") && !ahead.accept("=") {
			a.skipLine()
			return complete
		}
	}
	return unmatched
}

func plainOperand(a *assembler) (value, bool) {
	at := a.pos
	if signs := a.anonymousReference(); signs != "" {
		return a.unnamed(at, a.zone, false, signs, signs[:1]), true
	}
	return value{}, false
}

// plainDefine is "define name value" or ".equ name, value".
func plainDefine(a *assembler) {
	at := a.mark()
	name := a.needName()
	_ = a.accept(",") || a.accept("=")
	defineConstant(a, at, name)
}

// plainEnd is END, which alone in the first column may as well be a label. So
// that no code is lost by the wrong choice, assembly goes on after it.
func plainEnd(a *assembler) {
	at := a.statementAt.pos
	if !a.atEnd() {
		a.entry = intValue(a.address())
	} else if name := strings.TrimSpace(a.file.text[at:a.pos]); a.inFirstColumn(at) && a.find(name).pass != a.pass {
		a.defineLabel(at, name)
	}
}
