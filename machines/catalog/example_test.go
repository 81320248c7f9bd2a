package catalog_test

import (
	"fmt"
	"log"

	"github.com/vblank-emu/vblank/machines/catalog"
)

func ExampleNew() {
	m, err := catalog.New("c64", catalog.Options{"sid": "8580"})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	info := m.Info()
	fmt.Println(info.Model, info.Firmware, info.ClockRate)
	// Output: c64 builtin 985248
}
