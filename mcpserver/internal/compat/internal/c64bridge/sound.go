package c64bridge

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

func soundOps() []op {
	const deaf = "it sends no sound, so listen on native"
	return []op{
		define("note_on", noteOn, "Start a note, which is held until note_off."),
		define("note_off", noteOff, "Release a voice."),
		define("set_volume", setVolume, "Set the volume."),
		define("silence_all", silenceAll, "Stop every voice, and any tune."),
		define("reset", resetSID, "The same; hard also clears the registers."),
		define("generate", generate, "Play an arpeggio: pattern is semitones above root."),
		define("compile_play", compilePlay, "Compile a SIDWAVE score and start it; dryRun only checks it."),
		define("play_preset", playPreset, "Start Für Elise."),
		define("play_sid_file", playSID, "Start a SID file."),
		define("play_mod_file", playMOD, "Start a MOD file.").only(hardware, "only an Ultimate has a sampler to play it with"),
		define("capture_samples", captureSamples, "The next samples, as 16-bit stereo pairs, low byte first.").only(notU2, deaf),
		define("record_analyze", recordAndAnalyse, "Listen, and list the notes and levels.").only(notU2, deaf),
		define("analyze", analyse, "The same, in words.").only(notU2, deaf),
		define("pipeline", pipeline, "Play a score, listen, and check for silence before and after.").only(notU2, deaf),
	}
}

type noteArgs struct {
	Voice       int     `json:"voice,omitempty" min:"1" max:"3" default:"1"`
	Note        string  `json:"note,omitempty" jsonschema:"such as C#5; default A4"`
	FrequencyHz float64 `json:"frequencyHz,omitempty" min:"1"`
	Waveform    string  `json:"waveform,omitempty" enum:"pulse,saw,tri,noise" default:"pulse"`
	PulseWidth  int     `json:"pulseWidth,omitempty" min:"0" max:"4095" default:"2048"`
	Attack      int     `json:"attack,omitempty" min:"0" max:"15" default:"1"`
	Decay       int     `json:"decay,omitempty" min:"0" max:"15" default:"1"`
	Sustain     int     `json:"sustain,omitempty" min:"0" max:"15" default:"15"`
	Release     int     `json:"release,omitempty" min:"0" max:"15" default:"3"`
}

func noteOn(b *bridge, a noteArgs) (reply, error) {
	pitch := cmp.Or(a.Note, strconv.FormatFloat(cmp.Or(a.FrequencyHz, 440), 'f', -1, 64))
	width := float64(a.PulseWidth)
	if a.PulseWidth == 1 { // which vblank would take for the whole
		width /= score.FullWidth
	}
	played, err := ask[struct{ SID string }](b, "music", kit.Args{
		"op": "note", "voice": a.Voice, "pitch": pitch, "waveform": a.Waveform, "pulse_width": width, "adsr": []int{a.Attack, a.Decay, a.Sustain, a.Release},
	})
	metadata := fields{
		"voice": a.Voice, "note": orNull(a.Note), "frequencyHz": orNull(a.FrequencyHz), "waveform": a.Waveform, "pulseWidth": a.PulseWidth,
		"envelope": fields{"attack": a.Attack, "decay": a.Decay, "sustain": a.Sustain, "release": a.Release},
	}
	return say(metadata, "Started SID %s.", played.SID), err
}

// orNull makes a zero null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func noteOff(b *bridge, a struct {
	Voice int `json:"voice" min:"1" max:"3"`
}) (reply, error) {
	return say(fields{"voice": a.Voice}, "Released SID voice %d.", a.Voice), b.do("music", kit.Args{"op": "note_off", "voice": a.Voice})
}

func setVolume(b *bridge, a struct {
	Volume float64 `json:"volume" min:"0" max:"15"`
}) (reply, error) {
	volume := int(a.Volume)
	return say(fields{"requestedVolume": a.Volume, "appliedVolume": volume, "address": "$D418"}, "SID master volume set to %d.", volume),
		b.do("music", kit.Args{"op": "volume", "volume": volume})
}

func silenceAll(b *bridge, a struct {
	Verify bool `json:"verify,omitempty"`
}) (reply, error) {
	stopped, err := ask[record](b, "music", kit.Args{"op": "silence"})
	if err != nil || !a.Verify {
		return say(fields{"verify": false, "verification": nil}, "SID voices silenced.%s", stopped.notes()), err
	}
	check, err := b.checkSilence(defaultSilence)
	if err == nil && !check.Silent {
		err = failure(check, "the SID still sounds, at up to %v of full scale: a program may be playing it, so reset the machine", check.Metrics.MaxRMS)
	}
	return say(fields{"verify": true, "verification": check}, "SID voices silenced, and heard to be.%s", stopped.notes()), err
}

func resetSID(b *bridge, a struct {
	Hard bool `json:"hard,omitempty"`
}) (reply, error) {
	mode, op := "soft", "silence"
	if a.Hard {
		mode, op = "hard", "reset"
	}
	stopped, err := ask[record](b, "music", kit.Args{"op": op})
	return say(fields{"mode": mode}, "SID %s reset completed.%s", mode, stopped.notes()), err
}

type generateArgs struct {
	Root     string  `json:"root,omitempty" default:"C4"`
	Pattern  string  `json:"pattern,omitempty" default:"0,4,7"`
	Steps    int     `json:"steps,omitempty" min:"1" max:"128" default:"16"`
	TempoMs  float64 `json:"tempoMs,omitempty" min:"20" max:"2000" default:"120"`
	Waveform string  `json:"waveform,omitempty" enum:"pulse,saw,tri,noise" default:"tri"`
}

func generate(b *bridge, a generateArgs) (reply, error) {
	root, err := score.ParsePitch(a.Root)
	if err != nil {
		return reply{}, invalid("root: %v", err)
	}
	var intervals []int
	var notes []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(a.Pattern, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || math.Abs(float64(n)) > 96 || int(root)+n < 12 {
			return reply{}, invalid(`pattern must be semitones from the root, such as "0,4,7", that give notes from C0 up: %.20q does not`, word)
		}
		intervals, notes = append(intervals, n), append(notes, (root+score.Pitch(n)).String())
	}
	if notes == nil {
		return reply{}, invalid(`pattern is empty: give semitones from the root, such as "0,4,7"`)
	}
	var timeline []fields
	for i := range a.Steps {
		timeline = append(timeline, fields{"t": float64(i) * a.TempoMs, "note": notes[i%len(notes)], "durationMs": a.TempoMs})
	}
	metadata := fields{"root": a.Root, "intervals": intervals, "steps": a.Steps, "tempoMs": a.TempoMs, "waveform": a.Waveform, "timeline": timeline}
	return say(metadata, "Played %d note arpeggio starting on %s.", a.Steps, a.Root), b.do("music", kit.Args{
		"op": "arpeggio", "pitch": strings.Join(notes, " "), "waveform": a.Waveform, "adsr": []int{1, 7, 15, 0}, "rate": 1000 / a.TempoMs, "secs": float64(a.Steps) * a.TempoMs / 1000,
	})
}

// A piece is what vblank says of some music.
type piece struct {
	Title    string   `json:"title"`
	Author   string   `json:"author,omitempty"`
	Notes    int      `json:"notes,omitempty"`
	Seconds  float64  `json:"length_secs,omitempty"`
	Song     int      `json:"song,omitempty"`
	Songs    int      `json:"songs,omitempty"`
	Bytes    int      `json:"bytes,omitempty"`
	Path     string   `json:"path,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// play starts music, which goes on by itself.
func (b *bridge) play(args kit.Args) (piece, error) {
	args["op"], args["secs"] = "play", 0
	started, err := ask[piece](b, "music", args)
	if err != nil {
		return started, err
	}
	return started, b.resume()
}

// scoreText takes a score as text, or as an object.
func scoreText(given ...any) string {
	for _, s := range given {
		if text, ok := s.(string); ok {
			return text
		} else if s != nil {
			return string(encode(s, " "))
		}
	}
	return ""
}

type scoreArgs struct {
	Sidwave any    `json:"sidwave,omitempty" jsonschema:"a score: YAML or JSON text, or an object"`
	CPG     any    `json:"cpg,omitempty" jsonschema:"as sidwave"`
	Output  string `json:"output,omitempty" enum:"prg,sid" default:"prg"`
}

// compile checks the score, and writes it to a file if there is a path.
func (a scoreArgs) compile(b *bridge, path string) (text string, compiled piece, err error) {
	if text = scoreText(a.Sidwave, a.CPG); strings.TrimSpace(text) == "" {
		return "", compiled, invalid("there is no score: give sidwave or cpg")
	}
	compiled, err = kit.Ask[piece](b.Call, "music", kit.Args{"op": "compile", "score": text, "to": path, "overwrite": path != ""})
	return text, compiled, err
}

func compilePlay(b *bridge, a struct {
	scoreArgs
	DryRun     bool   `json:"dryRun,omitempty"`
	OutputPath string `json:"outputPath,omitempty" jsonschema:"a .prg or .sid file to write"`
}) (reply, error) {
	text, compiled, err := a.compile(b, a.OutputPath)
	done := "compiled"
	if err == nil && !a.DryRun {
		_, err = b.play(kit.Args{"score": text})
		done = "compiled and started"
	}
	metadata := fields{"ranOnC64": !a.DryRun, "dryRun": a.DryRun, "format": a.Output, "method": "prg", "prgSize": compiled.Bytes, "song": compiled, "outputPath": orNull(compiled.Path)}
	return say(metadata, "The score was %s: %s in %v seconds.%s", done, counted(compiled.Notes, "note"), compiled.Seconds, record{Warnings: compiled.Warnings}.notes()), err
}

func playPreset(b *bridge, a struct {
	Preset string `json:"preset,omitempty" jsonschema:"fuer_elise"`
	tourArgs
	Verify                  bool    `json:"verify,omitempty"`
	AnalysisDurationSeconds float64 `json:"analysisDurationSeconds,omitempty" min:"0.5" max:"20" default:"3"`
}) (reply, error) {
	if a.Preset != "" && a.Preset != "fuer_elise" {
		return reply{}, invalid("there is no preset %.40q: choose fuer_elise, or give a score to compile_play", a.Preset)
	} else if len(a.Platforms) == 0 {
		a.Platforms = []string{b.backend}
	}
	return a.tour(b, "music_play_preset", func(b *bridge) (fields, error) {
		started, err := b.play(kit.Args{})
		outcome := fields{"preset": "fuer_elise", "song": started}
		if err != nil || !a.Verify {
			return outcome, err
		}
		heard, err := b.listen(a.AnalysisDurationSeconds, "")
		if outcome["verification"] = heard.analysis(); err == nil && heard.Silent {
			err = fmt.Errorf("nothing was heard in %v seconds", heard.Seconds)
		}
		return outcome, err
	})
}

// playFile starts a SID or MOD file. A song of 0 is the file's own choice.
func (b *bridge) playFile(path string, song int) (piece, error) {
	if b.onDevice(path) {
		return piece{}, b.operate("run", kit.Args{"file": path, "song": song})
	}
	return b.play(kit.Args{"path": path, "song": song})
}

func playSID(b *bridge, a struct {
	pathArgs
	Song int `json:"songnr,omitempty" min:"0" jsonschema:"from 1"`
}) (reply, error) {
	started, err := b.playFile(a.Path, a.Song)
	return say(fields{"path": a.Path, "songnr": orNull(a.Song), "details": started}, "SID file %s queued for playback.%s", a.Path, record{Warnings: started.Warnings}.notes()), err
}

func playMOD(b *bridge, a pathArgs) (reply, error) {
	started, err := b.playFile(a.Path, 0)
	return say(fields{"path": a.Path, "details": started}, "MOD file %s queued for playback.", a.Path), err
}
