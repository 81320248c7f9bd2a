package ultimate

import (
	"encoding/binary"
	"image"
	"net"
	"net/http"
	"net/netip"
	"testing"
	"time"
)

type streams struct {
	conn     *net.UDPConn
	targets  map[string]string
	sequence map[string]uint16
	frame    uint16
	since    time.Duration // the last frame
	samples  []int16
}

func (s *streams) open(t testing.TB) {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	// The counters are about to wrap.
	*s = streams{conn: conn, targets: map[string]string{}, sequence: map[string]uint16{"audio": 0xFFF0}, frame: 0xFFFE}
}

func (d *Device) sampleRate() int {
	if d.options.NTSC {
		return 47940
	}
	return 47983
}

func (d *Device) stream(r request) reply {
	if len(r.path) != 1 || !oneOf(r.path[0], "video audio debug") {
		return refuse(http.StatusBadRequest, "Unrecognized stream name")
	}
	name := r.path[0]
	if delete(d.streams.targets, name); name == "audio" {
		d.c64.StopRecording(background)
	}
	if r.command == "start" {
		if d.streams.targets[name] = r.query["ip"]; name == "video" {
			delete(d.streams.targets, "debug")
		} else if name == "audio" {
			d.c64.StartRecording(background, d.sampleRate())
		}
	}
	return reply{}
}

// send sends what the streams have made in a step of time.
func (d *Device) send(step, frame time.Duration) {
	s := &d.streams
	if s.since += step; s.since >= frame {
		s.since -= frame
		if s.frame++; s.targets["video"] != "" {
			d.transmit("video", d.videoPackets())
		}
		if s.targets["debug"] != "" {
			d.transmit("debug", [][]byte{make([]byte, 1442)})
		}
	}
	if s.targets["audio"] == "" {
		return
	}
	clip, _ := d.c64.Recorded(background)
	if s.samples = append(s.samples, clip.Samples...); d.paused || d.menu {
		s.samples = append(s.samples, make([]int16, int(step.Seconds()*float64(d.sampleRate())))...)
	}
	var packets [][]byte
	for ; len(s.samples) >= 192; s.samples = s.samples[192:] {
		var packet []byte
		for _, sample := range s.samples[:192] {
			packet = words(packet, uint16(sample), uint16(sample))
		}
		packets = append(packets, packet)
	}
	d.transmit("audio", packets)
}

func words(to []byte, list ...uint16) []byte {
	for _, word := range list {
		to = binary.LittleEndian.AppendUint16(to, word)
	}
	return to
}

func (d *Device) videoPackets() (packets [][]byte) {
	frame, _ := d.c64.Frame(background)
	picture, rows := frame.Image.(*image.Paletted), 272
	if d.options.NTSC {
		rows = 240
	}
	size := picture.Rect.Size()
	for first := 0; first < rows; first += 4 {
		line := uint16(first)
		if first+4 == rows {
			line |= 0x8000
		}
		packet := words(nil, d.streams.frame, line, 384, 4<<8|4, 0)
		for y := first; y < first+4; y++ {
			row := picture.Pix[min(max(y+(size.Y-rows)/2, 0), size.Y-1)*picture.Stride+(size.X-384)/2:]
			for x := 0; x < 384; x += 2 {
				packet = append(packet, row[x]|row[x+1]<<4)
			}
		}
		packets = append(packets, packet)
	}
	return packets
}

// transmit numbers the packets. It sends only to a port that was named, on loopback.
func (d *Device) transmit(name string, packets [][]byte) {
	s := &d.streams
	for i, packet := range packets {
		packets[i] = append(words(nil, s.sequence[name]), packet...)
		s.sequence[name]++
	}
	if d.options.Network != nil {
		packets = d.options.Network(name, packets)
	}
	if to, err := netip.ParseAddrPort(s.targets[name]); err == nil && to.Addr().IsLoopback() && len(packets) > 0 {
		for _, packet := range packets {
			s.conn.WriteToUDPAddrPort(packet, to)
		}
		time.Sleep(100 * time.Microsecond) // for the receiver to keep up
	}
}
