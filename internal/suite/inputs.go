package suite

import "fmt"

// FactInputs returns all that a package's facts depend on, besides its code and its imports' facts.
// A path is an element of its own, so that a cache can make it relative.
func (s *Suite) FactInputs(dir string, own bool) ([]string, error) {
	u, err := s.load(origin{})
	if own || !s.searches() {
		u, err = s.setupIn(dir)
	}
	if err != nil {
		return nil, err
	}
	// A setting counts unless it is known to bear on the rules and their fixes alone.
	settings := s.settings()
	inputs := append([]string{settings.Config, settings.Policy, string(u.Digest)}, u.Dirs...)
	settings.Config, settings.Policy = "", ""
	settings.Rules, settings.MinLevel, settings.FailOn, settings.AllFixes = nil, "", "", false
	settings.NoBaseline = false
	return append(inputs, fmt.Sprintf("%#v", settings)), nil
}

// ReportInputs returns what a package's findings depend on, besides the inputs of its facts.
func (s *Suite) ReportInputs() string {
	settings := s.settings()
	settings.Config, settings.Policy = "", ""
	return fmt.Sprintf("%#v", settings)
}
