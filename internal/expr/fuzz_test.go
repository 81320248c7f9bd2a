package expr

import "testing"

func FuzzEval(f *testing.F) {
	for _, seed := range []string{"<table+main.loop*@x", "1<<4|%1010 && !'A' || -$ff/0", "peek16(&FE40 % #80) >= ~0b1", `basic.var("x%")`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := eval(text)
		if err != nil || len(text) > 50 { // a longer one may be at the limit of length or depth
			return
		}
		if got, err := eval("(" + text + ")"); got != want || err != nil {
			t.Errorf("%s is %d, and in brackets %d, %v", text, want, got, err)
		}
	})
}
