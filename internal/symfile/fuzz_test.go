package symfile

import "testing"

func FuzzRead(f *testing.F) {
	f.Add(debug)
	f.Add("al C:0810 .start\r\nal 8:1 .drive\nbreak 810\nal 00C000 .a:b")
	f.Add("\tstart\t= $810\t; ?\n.namespace a {\n.label b=-%1 {\n.const c=0x2\n}\n}")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Read(text)
		if err != nil {
			return
		}
		for _, line := range table.Lines {
			if line.Size < 1 || line.Size > 1<<24 || line.Line < 0 {
				t.Errorf("it has the line %+v", line)
			}
		}
	})
}
