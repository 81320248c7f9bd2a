package vice

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vblank-emu/vblank/machines/remote/internal/ops"
	"github.com/vblank-emu/vblank/machines/remote/vice/internal/monitor"
)

// allowedResources are whole names, not prefixes, and all take numbers: VICE keeps the names
// of files, devices and addresses under the same prefixes. None opens the host's files to
// the guest either.
var allowedResources = func() []string {
	names := strings.Fields(`
		MachineVideoStandard MachinePowerFrequency Speed CIA1Model CIA2Model GlueLogic
		VICIIModel VICIIBorderMode VICIIFilter VICIICheckSsColl VICIICheckSbColl VICIIVSPBug
		VICIIColorBrightness VICIIColorContrast VICIIColorSaturation VICIIColorGamma VICIIColorTint
		SidEngine SidModel SidFilters SidStereo Sid2AddressStart Sid3AddressStart SidResidSampling
		Sound SoundVolume SoundSampleRate DriveSoundEmulation
		REU REUsize GEORAM GEORAMsize
		RAMInitStartValue RAMInitValueInvert RAMInitPatternInvert RAMInitRandomChance
		AutostartWarp DatasetteResetWithCPU DatasetteSpeedTuning DatasetteTapeWobbleAmplitude`)
	for unit := firstUnit; unit < firstUnit+units; unit++ {
		for _, name := range strings.Fields("Type TrueEmulation IdleMethod RPM WobbleFrequency WobbleAmplitude ParallelCable") {
			names = append(names, fmt.Sprintf("Drive%d%s", unit, name))
		}
	}
	return names
}()

func allowed(name string) (string, error) {
	if i := slices.IndexFunc(allowedResources, func(a string) bool { return strings.EqualFold(a, name) }); i >= 0 {
		return allowedResources[i], nil
	}
	return "", fmt.Errorf("the resource %.40q is not one that may be used from here: the op resource_get with no names lists those", name)
}

// borrow sets a resource that holds a number until the machine is closed.
func (m *Machine) borrow(ctx context.Context, name, value string) error {
	was, err := m.conn.Resource(ctx, name)
	if err == nil && strconv.Itoa(was.Number) != value {
		if _, kept := m.borrowed[name]; !kept {
			m.borrowed[name] = strconv.Itoa(was.Number)
		}
		err = m.conn.SetResource(ctx, name, value)
	}
	if err != nil {
		return fmt.Errorf("setting %s to %s: %w", name, value, err)
	}
	return nil
}

// setResource follows a change through. For another video standard VICE resets itself.
func (m *Machine) setResource(ctx context.Context, name, value string) error {
	if err := m.conn.SetResource(ctx, name, value); err != nil {
		return fmt.Errorf("setting %s to %s: %w: VICE's manual gives its values", name, value, err)
	}
	delete(m.borrowed, name)
	m.hurries = m.hurries && name != "Speed"
	video, drive := m.video, m.driveTypes[0]
	err := m.readFittings(ctx)
	if kind, _ := strconv.Atoi(value); err == nil && strings.HasSuffix(name, "Type") {
		err = m.runInDrive(ctx, kind)
	}
	if err == nil && m.driveTypes[0] != drive && m.disk.path != "" && slices.Contains(readers[m.disk.Format], m.driveTypes[0]) {
		err = m.attach(ctx, m.disk)
	}
	if err == nil && m.video != video {
		err = m.reset(ctx, true)
	}
	return err
}

type resourceNames struct {
	Name  string   `json:"name,omitempty" help:"such as SidModel"`
	Names []string `json:"names,omitempty" help:"several; with none, all that are allowed"`
}

type resourceValues struct {
	Values map[string]int `json:"values"`
}

func (m *Machine) getResources(c *ops.Call, a resourceNames) (got resourceValues, err error) {
	if a.Name != "" {
		a.Names = append(a.Names, a.Name)
	}
	all := len(a.Names) == 0
	if all {
		a.Names = slices.Clone(allowedResources)
	}
	for i, name := range a.Names {
		if a.Names[i], err = allowed(name); err != nil {
			return got, err
		}
	}
	got.Values = map[string]int{}
	return got, m.do(c, func() error {
		for _, name := range a.Names {
			switch value, err := m.conn.Resource(c, name); {
			case err == nil:
				got.Values[name] = value.Number
			case !all || !errors.Is(err, monitor.NoSuchObject):
				return fmt.Errorf("reading %s from VICE %s: %w", name, m.version, err)
			}
		}
		return nil
	})
}

type resourceChanges struct {
	Name   string              `json:"name,omitempty" help:"such as SidModel"`
	Value  ops.Text            `json:"value,omitempty" help:"a whole number, true or false"`
	Values map[string]ops.Text `json:"values,omitempty" help:"several, by name, as resource_get gives them"`
}

// setResources changes all of them or, if VICE refuses one, puts the others back.
func (m *Machine) setResources(c *ops.Call, a resourceChanges) (got resourceValues, err error) {
	asked, wanted := map[string]ops.Text{}, map[string]int{}
	if maps.Copy(asked, a.Values); a.Name != "" {
		asked[a.Name] = a.Value
	}
	if len(asked) == 0 {
		return got, errors.New("resource_set: give a name and a value, or values")
	}
	for name, text := range asked {
		if name, err = allowed(name); err != nil {
			return got, err
		}
		n, err := strconv.ParseInt(strings.NewReplacer("true", "1", "false", "0", "$", "0x").Replace(string(text)), 0, 32)
		if err != nil {
			return got, fmt.Errorf("%s cannot be %.20q: give a whole number, true or false", name, text)
		}
		wanted[name] = int(n)
	}
	names := resourceNames{Names: slices.Sorted(maps.Keys(wanted))}
	err = m.do(c, func() error {
		before, err := m.getResources(c, names)
		if err != nil {
			return err
		}
		for i, name := range names.Names {
			if wanted[name] == before.Values[name] {
				continue
			}
			if err := m.setResource(c, name, strconv.Itoa(wanted[name])); err != nil {
				for _, name := range names.Names[:i] {
					if wanted[name] != before.Values[name] {
						err = errors.Join(err, m.setResource(c, name, strconv.Itoa(before.Values[name])))
					}
				}
				return err
			}
		}
		got, err = m.getResources(c, names)
		return err
	})
	return got, err
}
