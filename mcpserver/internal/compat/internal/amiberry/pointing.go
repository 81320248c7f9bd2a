package amiberry

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// controller names this process in the results of pointing.
var controller = rand.Text()

func pixel(name string) param { return between(name, 0, 1<<16) }

var (
	aimed  = takes(text("capture_id").is("from runtime_screenshot_view"), text("request_id").is("your own; a repeat acts once"))
	button = words("button", "left right middle").or("left")
)

var pointingRows = []row{
	{"runtime_screenshot", "POST /runtime/screenshot", destroys, "Save the picture as a PNG. A bare name goes in Amiberry's folder for screenshots.", takes(text("filename")), func(c *call) error {
		_, err := c.use("screenshot", kit.Args{})
		if err == nil {
			err = c.savePicture(c.v.text("filename"))
		}
		c.PNGs = nil
		return err
	}, reply{"Screenshot saved to: {filename}", "Screenshot taken", "filename"}},
	{"runtime_screenshot_view", "POST /runtime/screenshot-view", changes, "Look at the screen, save the picture, and get a capture_id for pointing at its pixels.", takes(text("filename").optional()),
		viewScreen, reply{"Screenshot saved to: {filename}\n{metadata}", "", "=view"}},
	{"runtime_gui_move", "POST /runtime/gui/move", changes, "Move the pointer to a pixel of a capture. If that fails, follow next_action.",
		slices.Concat(aimed, takes(pixel("x"), pixel("y"), between("dwell_ms", 0, 5000).or(0).is("stay so long"))), points("move", "x y"), pointed},
	{"runtime_gui_click", "POST /runtime/gui/click", changes, "Click a pixel of a capture. If that fails, follow next_action.",
		slices.Concat(aimed, takes(pixel("x"), pixel("y"), button, numbers("click_count", 1, 2).or(1))), points("click", "x y button"), pointed},
	{"runtime_gui_drag", "POST /runtime/gui/drag", changes, "Drag from one pixel of a capture to another. If that fails, follow next_action.",
		slices.Concat(aimed, takes(pixel("start_x"), pixel("start_y"), pixel("end_x"), pixel("end_y"), button)), points("drag", "x=start_x y=start_y to_x=end_x to_y=end_y button"), pointed},
}

var pointed = reply{text: "{text}", data: "!result"}

func (c *call) savePicture(name string) (err error) {
	c.v["filename"], err = c.Replace(c.folders.place("screenshots", withExtension(name, ".png")), c.PNGs[0])
	return err
}

func viewScreen(c *call) error {
	taken, err := c.operate("capture", nil)
	if err != nil && statusOf(err) == http.StatusNotImplemented {
		taken, err = c.use("screenshot", kit.Args{})
	}
	if err != nil {
		return err
	}
	name := either(c.v.text("filename") == "", time.Now().Format("debug_20060102_150405.png"), c.v.text("filename"))
	if err := c.savePicture(name); err != nil {
		return err
	}
	view := values{"schema_version": 1, "path": c.v["filename"], "mime_type": "image/png", "controller_id": controller, "capture_id": taken["capture_id"], "actionable": taken.has("capture_id"),
		"coordinate_space": "screenshot_pixels", "image_width": taken["width"], "image_height": taken["height"], "actionable_bounds": nil, "next_action": "upgrade_runtime"}
	if taken.has("capture_id") {
		view.take(values{"actionable_bounds": values{"x": 0, "y": 0, "width": taken["width"], "height": taken["height"]}, "next_action": "none"})
	}
	c.v.take(values{"metadata": compact(view), "view": view})
	view.take(values{"base64": base64.StdEncoding.EncodeToString(c.PNGs[0]), "size": len(c.PNGs[0])})
	return nil
}

// A pointingError is a whole result, as its client needs that to recover.
type pointingError struct {
	status int
	result values
}

func (e pointingError) Error() string { return compact(e.result) }

// pointingFailures are tried in order, and the last fits any.
var pointingFailures = []struct {
	code, phase, next string
	status            int
	signs             []string
}{
	{"cleanup_unconfirmed", "release", "reconcile", http.StatusServiceUnavailable, []string{"may still be down", "cut short"}},
	{"request_id_conflict", "validation", "new_request_id", http.StatusConflict, []string{"another gesture", "another request"}},
	{"capture_unknown", "routing", "recapture", http.StatusNotFound, []string{"there is no capture", "there is no screenshot"}},
	{"capture_stale", "readiness", "recapture", http.StatusConflict, []string{"is stale"}},
	{"coordinate_out_of_bounds", "validation", "correct_request", http.StatusUnprocessableEntity, []string{"is outside"}},
	{"input_not_ready", "readiness", "restore_focus", http.StatusConflict, []string{"focus_not_ready"}},
	{"input_not_ready", "readiness", "wait_then_retry", http.StatusConflict, []string{"no pointer is showing", "pointing was refused"}},
	{"runtime_unreachable", "transport", "retry", http.StatusServiceUnavailable, []string{"no Amiberry listens", "ended on request", "crash_report", "is not running"}},
	{"action_rejected", "validation", "correct_request", http.StatusConflict, []string{""}},
}

func points(gesture, fields string) action {
	return func(c *call) error {
		arguments := c.v.pick("capture_id request_id " + fields)
		arguments["action"] = either(gesture == "click" && c.v.number("click_count") == 2, "double_click", gesture)
		requested := []values{arguments.pick("x y")}
		if gesture == "drag" {
			requested = append(requested, arguments.pick("x=to_x y=to_y"))
		}
		result := values{"schema_version": 1, "controller_id": controller, "action": gesture, "requested_coordinates": requested, "applied_coordinates": []values{},
			"cleanup_context": values{}, "deduplicated": false, "runtime_id": nil, "geometry_revision": nil}
		result.take(c.v.pick("capture_id request_id"))
		done, err := c.operate("point", arguments)
		if err != nil {
			return failedToPoint(result, err)
		}
		c.heed(done)
		result.take(values{"ok": true, "code": "ok", "message": c.noted(fmt.Sprintf("The %s was made", gesture), "; "), "execution_state": "completed", "failure_phase": nil,
			"next_action": "none", "retryable": false, "recapture_required": false, "cleanup_state": either(gesture == "move", "not_required", "confirmed"),
			"deduplicated": done.flag("repeated"), "applied_coordinates": []values{done.pick("x y x=window_x y=window_y")}})
		c.v.take(values{"result": result, "text": compact(result)})
		c.notes = nil
		return pause(c.Context, time.Duration(c.v.number("dwell_ms"))*time.Millisecond)
	}
}

func failedToPoint(result values, err error) error {
	for _, f := range pointingFailures {
		if unknown := f.next == "reconcile"; mentions(err, f.signs...) {
			result.take(values{"ok": false, "code": f.code, "message": inPeerTerms.Replace(err.Error()), "failure_phase": f.phase, "next_action": f.next,
				"execution_state": either(unknown, "outcome_unknown", "not_started"), "cleanup_state": either(unknown, "unconfirmed", "not_required"),
				"retryable": f.code == "input_not_ready" || f.next == "retry", "recapture_required": f.next == "recapture"})
			return pointingError{f.status, result}
		}
	}
	return err
}
