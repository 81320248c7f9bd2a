package stream

import (
	"encoding/binary"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"
)

func TestAudioIsPutInOrder(t *testing.T) {
	var a Audio
	for _, n := range []int{0, 2, 1, 1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 3} {
		packet := make([]byte, 770)
		binary.LittleEndian.PutUint16(packet, uint16(0xFFFE+n))
		for i := 2; i < len(packet); i += 2 {
			packet[i] = byte(n)
		}
		a.Add(packet)
	}
	var got []int16
	for packet := range slices.Chunk(a.Take(), packetSamples) {
		got = append(got, packet[0])
	}
	if want := []int16{0, 1, 2, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12}; !slices.Equal(got, want) || a.Lost != 1 {
		t.Errorf("got %v with %d lost, want %v", got, a.Lost, want)
	}
}

func TestOnlyTheSenderIsHeard(t *testing.T) {
	here := netip.MustParseAddr("127.0.0.1")
	r, err := Listen(here, here.Next(), func([]byte) { t.Error("a stranger's packet was taken") })
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	conn, err := net.Dial("udp", r.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for began := time.Now(); r.Stranger() != here; time.Sleep(time.Millisecond) {
		if conn.Write([]byte{1}); time.Since(began) > 5*time.Second {
			t.Fatal("the stranger was not noticed")
		}
	}
}

func FuzzPackets(f *testing.F) {
	f.Add([]byte{0, 0, 1, 0, 0x0C, 0x81, 0x80, 1, 4, 4, 0, 0, 9, 9, 1, 0, 0xFC, 0xFF, 0x80, 1, 4, 4, 0, 0})
	f.Fuzz(func(t *testing.T, headers []byte) {
		var v Video
		var a Audio
		for header := range slices.Chunk(headers, videoHeader) {
			packet := slices.Concat(header, make([]byte, 780))
			v.Add(packet[:780])
			a.Add(packet[:770])
		}
		if len(v.open) > openFrames || len(a.early) > lateness || len(v.Patched())%Width != 0 {
			t.Errorf("%d frames and %d packets are kept", len(v.open), len(a.early))
		}
	})
}
