package amiberry

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
)

// A window shows the picture at twice its size, 40 units from the left.
type window struct {
	geometry, inputs, captures int // revisions
	tablet, untrap             string
	pendingTablet              string
	buttons                    int
}

func (s *Server) inputSettings() string {
	return fmt.Sprintf("pending_tablet_mode=%s\teffective_tablet_mode=%s\tpending_mouse_untrap=%s\teffective_mouse_untrap=%[3]s\tpending_effective_diverged=%d\tinput_config_revision=%d",
		cmp.Or(s.pendingTablet, s.tablet), s.tablet, s.untrap, bit(s.pendingTablet != ""), s.inputs)
}

var windowCommands = map[string]command{
	"SCREENSHOT": {1, func(s *Server, a arguments) string {
		var file bytes.Buffer
		frame, err := s.amiga.Frame(background)
		if err != nil || frame.WritePNG(&file) != nil || os.WriteFile(a[0], file.Bytes(), 0o600) != nil {
			return refuse("Failed to save screenshot")
		}
		if len(a) == 1 {
			return ok("%s", a[0])
		}
		s.captures++
		size := frame.Bounds().Size()
		return ok("schema_version=1|path=%s|runtime_id=r%p|capture_nonce=c%d|geometry_revision=%d|monitor_id=0|image_width=%d|image_height=%d"+
			"|source_x=0|source_y=0|source_width=%[5]d|source_height=%[6]d|viewport_x=40|viewport_y=0|viewport_width=%d|viewport_height=%d",
			a[0], s, s.captures, s.geometry, size.X, size.Y, 2*size.X, 2*size.Y)
	}},
	"GET_GUI_AUTOMATION_STATE": {0, func(s *Server, _ arguments) string {
		return ok("schema_version=1|runtime_id=r%p|geometry_revision=%d|monitor_id=0|geometry_valid=true|%s|focus_ready=true|supported_button_mask=7|button_mask=%d", s, s.geometry, s.inputSettings(), s.buttons)
	}},
	"SET_GUI_AUTOMATION_CONFIG": {5, func(s *Server, a arguments) string {
		if a[0] != cmp.Or(s.pendingTablet, s.tablet) || a[1] != s.untrap || a.number(2) != s.inputs {
			return refuse("schema_version=1|reason=input_config_conflict|" + s.inputSettings())
		}
		s.pendingTablet, s.untrap, s.inputs = a[3], a[4], s.inputs+1
		s.queue = append(s.queue, func() { s.tablet, s.pendingTablet, s.inputs = a[3], "", s.inputs+1 })
		return ok("schema_version=1|reason=none|%s", s.inputSettings())
	}},
	"SEND_MOUSE_ABS_GUARDED": {7, func(s *Server, a arguments) string {
		var reason string
		switch {
		case a[3] != fmt.Sprintf("r%p", s):
			reason = "runtime_mismatch"
		case a.number(4) != s.geometry:
			reason = "geometry_revision_mismatch"
		case a.number(6) != s.inputs:
			reason = "input_config_revision_mismatch"
		case s.tablet == "off":
			reason = "settings_incompatible"
		default:
			s.buttons = a.number(2)
			return ok("schema_version=1|applied=true|reason=none|button_mask=%d|x=%s|y=%s", s.buttons, a[0], a[1])
		}
		return refuse("schema_version=1|applied=false|reason=" + reason)
	}},
	"RELEASE_MOUSE_BUTTONS": {0, func(s *Server, _ arguments) string {
		s.buttons = 0
		return ok("schema_version=1|button_mask=0")
	}},
}
