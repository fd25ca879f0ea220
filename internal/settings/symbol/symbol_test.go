package symbol

import (
	"fmt"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestReadings(t *testing.T) {
	const method = "[{example.com/pay.Client Charge} {example.com/pay Client.Charge}]"
	for written, want := range map[string]string{
		"example.com/pay.Charge":           "[{example.com/pay Charge}]",
		"example.com/pay.Client.Charge":    method,
		"(*example.com/pay.Client).Charge": method,
		"example.com/pay.(*Client).Charge": method,
		"gopkg.in/yaml.v3.Marshal":         "[{gopkg.in/yaml.v3 Marshal} {gopkg.in/yaml v3.Marshal}]",
		"Charge":                           "[]",
		"example.com/pay":                  "[]",
		"example.com/my pay.Charge":        "[]",
	} {
		var s Symbol
		err := s.UnmarshalYAML(&yaml.Node{Kind: yaml.ScalarNode, Value: written})
		if got := fmt.Sprint(s.Readings()); got != want || (err != nil) != (want == "[]") {
			t.Errorf("%s: got %s and %v, want %s", written, got, err, want)
		}
	}
}
