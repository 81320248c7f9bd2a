package c64bridge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/internal/media/wav"
	"github.com/vblank-emu/vblank/internal/music/ear"
	"github.com/vblank-emu/vblank/internal/music/score"
	"github.com/vblank-emu/vblank/mcpserver/internal/compat/internal/kit"
)

// A hearing is vblank's account of a recording.
type hearing ear.Report

// listen analyses the next seconds, against a score if there is one.
func (b *bridge) listen(seconds float64, expected string) (hearing, error) {
	if expected != "" {
		expected += "\n" // or it could be taken for a path
	}
	return ask[hearing](b, "sound", kit.Args{"op": "analyse", "frames": b.framesIn(1000 * seconds), "score": expected})
}

// levels are roots of mean squares, where 1 is full scale.
type levels struct {
	AverageRMS float64 `json:"averageRms"`
	MaxRMS     float64 `json:"maxRms"`
}

func rounded(v float64, places int) float64 {
	return math.Round(v*math.Pow10(places)) / math.Pow10(places)
}

func (h hearing) levels() levels {
	loudest := h.LevelDB
	for word := range strings.FieldsSeq(h.Envelope) {
		if db, err := strconv.ParseFloat(word, 64); err == nil {
			loudest = max(loudest, db)
		}
	}
	return levels{rounded(math.Pow(10, h.LevelDB/20), 4), rounded(math.Pow(10, loudest/20), 4)}
}

// analysis has c64bridge's form, in which one voice holds all the notes.
func (h hearing) analysis() fields {
	notes, off := []fields{}, 0.0
	for line := range strings.Lines(h.Notes) {
		var onset, cents, seconds float64
		var name string
		if n, _ := fmt.Sscanf(line, "%f %s %fc %fs", &onset, &name, &cents, &seconds); n < 4 {
			continue
		}
		pitch, _ := score.ParsePitch(name) // the name is vblank's own
		hz := 440 * math.Exp2((float64(pitch)+cents/100-69)/12)
		notes = append(notes, fields{"note": name, "frequency": rounded(hz, 1), "start_ms": math.Round(1000 * onset), "duration_ms": math.Round(1000 * seconds), "deviation_cents": cents})
		off += math.Abs(cents)
	}
	var deviation *float64
	if len(notes) > 0 {
		deviation = new(rounded(off/float64(len(notes)), 1))
	}
	l := h.levels()
	analysis := fields{
		"durationSeconds": h.Seconds, "voices": []fields{{"id": 1, "detected_notes": notes, "average_deviation": deviation}},
		"global_metrics": fields{"average_pitch_deviation": deviation, "detected_bpm": nil, "average_rms": l.AverageRMS, "max_rms": l.MaxRMS},
	}
	if h.Verdict != "" {
		analysis["verdict"], analysis["faults"] = h.Verdict, h.Faults
	}
	return fields{"sidwave": 1, "analysis": analysis}
}

type expectedArgs struct {
	ExpectedSidwave any `json:"expectedSidwave,omitempty" jsonschema:"a score to judge the notes by"`
}

func recordAndAnalyse(b *bridge, a struct {
	DurationSeconds float64 `json:"durationSeconds" min:"0.5" max:"30"`
	expectedArgs
}) (reply, error) {
	heard, err := b.listen(a.DurationSeconds, scoreText(a.ExpectedSidwave))
	data := heard.analysis()
	analysis := data["analysis"].(fields)
	return give(data, fields{"durationSeconds": heard.Seconds, "voices": analysis["voices"], "globalMetrics": analysis["global_metrics"]}), err
}

func analyse(b *bridge, a struct {
	Request         string  `json:"request,omitempty" jsonschema:"only echoed"`
	DurationSeconds float64 `json:"durationSeconds,omitempty" min:"0.5" max:"30" default:"3"`
	expectedArgs
}) (reply, error) {
	h, err := b.listen(a.DurationSeconds, scoreText(a.ExpectedSidwave))
	text := fmt.Sprintf("Heard %s in %v seconds, at %v dB.\n%s\n%s\n%s", counted(h.Count, "note"), h.Seconds, h.LevelDB, h.Notes, h.Verdict, h.Faults)
	return say(fields{"analyzed": true, "request": a.Request, "durationSeconds": h.Seconds, "analysis": h.analysis()}, "%s", strings.TrimSpace(text)), err
}

type silenceArgs struct {
	Seconds   float64 `json:"silenceDurationSeconds,omitempty" min:"0.5" max:"10" default:"1.5"`
	Threshold float64 `json:"silenceRmsThreshold,omitempty" min:"0" max:"1" default:"0.02"`
	WaitMs    float64 `json:"silenceWaitMs,omitempty" min:"0" max:"5000" default:"150"`
}

var defaultSilence = silenceArgs{1.5, 0.02, 150}

type silenceCheck struct {
	Silent    bool    `json:"silent"`
	Seconds   float64 `json:"durationSeconds"`
	Threshold float64 `json:"threshold"`
	Metrics   levels  `json:"metrics"`
}

// checkSilence records while it waits too, since in warp VICE's notes do not die away.
func (b *bridge) checkSilence(a silenceArgs) (_ silenceCheck, err error) {
	if err := b.do("sound", kit.Args{"op": "start"}); err != nil {
		return silenceCheck{}, err
	}
	defer func() { err = cmp.Or(err, b.lasting().do("sound", kit.Args{"op": "stop"})) }()
	if _, err := b.pass(a.WaitMs); err != nil {
		return silenceCheck{}, err
	}
	heard, err := b.listen(a.Seconds, "")
	l := heard.levels()
	return silenceCheck{l.MaxRMS <= a.Threshold, heard.Seconds, a.Threshold, l}, err
}

type pipelineArgs struct {
	scoreArgs
	expectedArgs
	WaitBeforeCaptureMs     float64 `json:"waitBeforeCaptureMs,omitempty" min:"0" max:"5000"`
	AnalysisDurationSeconds float64 `json:"analysisDurationSeconds,omitempty" min:"0.5" max:"20" default:"3"`
	VerifySilenceBefore     bool    `json:"verifySilenceBefore,omitempty" default:"true"`
	VerifySilenceAfter      bool    `json:"verifySilenceAfter,omitempty" default:"true"`
	silenceArgs
}

// hush stops the music, and fails unless there is then silence.
func (a pipelineArgs) hush(b *bridge, wanted bool, when string) (*silenceCheck, error) {
	if !wanted {
		return nil, nil
	} else if err := b.do("music", kit.Args{"op": "silence"}); err != nil {
		return nil, err
	}
	check, err := b.checkSilence(a.silenceArgs)
	if err == nil && !check.Silent {
		err = failure(check, "the SID is not silent %s the score, but at up to %v of full scale: reset the machine", when, check.Metrics.MaxRMS)
	}
	return &check, err
}

func pipeline(b *bridge, a pipelineArgs) (reply, error) {
	text, compiled, err := a.compile(b, "")
	if err != nil {
		return reply{}, err
	}
	before, err := a.hush(b, a.VerifySilenceBefore, "before")
	if err == nil {
		_, err = b.play(kit.Args{"score": text})
	}
	if err == nil {
		_, err = b.pass(a.WaitBeforeCaptureMs)
	}
	if err != nil {
		return reply{}, err
	}
	heard, err := b.listen(a.AnalysisDurationSeconds, scoreText(a.ExpectedSidwave))
	if err != nil {
		return reply{}, err
	}
	after, err := a.hush(b, a.VerifySilenceAfter, "after")
	l := heard.levels()
	return give(fields{
		"format": a.Output, "compilation": fields{"prgBytes": compiled.Bytes, "title": compiled.Title}, "playback": fields{"method": "prg"},
		"analysis": heard.analysis(), "analysisMetrics": l, "silenceChecks": fields{"before": before, "after": after},
	}, fields{"format": a.Output, "method": "prg", "averageRms": l.AverageRMS, "maxRms": l.MaxRMS}), err
}

func captureSamples(b *bridge, a struct {
	Count int `json:"count,omitempty" min:"1" max:"65536" default:"256"`
	encodingArgs
}) (reply, error) {
	const fewestAMillisecond, spareMs = 44, 60
	if _, err := ask[none](b, "sound", kit.Args{"op": "analyse", "frames": b.framesIn(float64(a.Count/fewestAMillisecond + spareMs)), "audio": true}); err != nil {
		return reply{}, err
	}
	clip, _, err := wav.Read(b.WAVs[len(b.WAVs)-1])
	if err != nil || len(clip.Samples) == 0 {
		return reply{}, cmp.Or(err, errors.New("the machine stopped before it made a sample: delete its checkpoints, or reset it"))
	}
	var pairs []byte
	// The last are taken, as a recording fades in.
	for i := max(0, len(clip.Samples)-a.Count*clip.Channels); i < len(clip.Samples); i += clip.Channels {
		pairs = binary.LittleEndian.AppendUint16(pairs, uint16(clip.Samples[i]))
		pairs = binary.LittleEndian.AppendUint16(pairs, uint16(clip.Samples[i+clip.Channels-1]))
	}
	return give(fields{"backend": b.backend, "channels": 2, "sampleRateHz": clip.Rate, "samplePairs": len(pairs) / 4, "byteLength": len(pairs), "samples": a.payload(pairs)},
		fields{"backend": b.backend, "samplePairs": len(pairs) / 4, "encoding": a.Encoding}), nil
}
