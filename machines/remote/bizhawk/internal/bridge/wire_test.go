package bridge

import (
	"bufio"
	"bytes"
	"testing"
)

func FuzzMessage(f *testing.F) {
	f.Add(frame(`{"kind":"hello","protocol":1,"token":"t","frames":3}`))
	f.Add(frame(`{"kind":"reply","result":"00ff"}`))
	f.Add(frame(`{"kind":"reply","result":"0"}`))
	f.Add([]byte("99999999 {"))
	f.Add([]byte(" "))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := readMessage(bufio.NewReader(bytes.NewReader(data)))
		if err != nil {
			return
		}
		var result Hex
		if m.Kind == "" || m.Frames < 0 || decode("read", m, &result) == nil && len(result) > len(data) {
			t.Errorf("%q gave %+v", data, m)
		}
	})
}
