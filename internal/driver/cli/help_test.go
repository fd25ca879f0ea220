package cli

import (
	"runtime/debug"
	"testing"
)

func TestCommit(t *testing.T) {
	stamp := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: "0a1b2c3d"}, {Key: "vcs.modified", Value: modified}}
	}
	for want, info := range map[string]debug.BuildInfo{
		"0a1b2c3d":              {Main: debug.Module{Version: "v1.2.0"}, Settings: stamp("false")},
		"0a1b2c3d with changes": {Settings: stamp("true")},
		"0123456789ab":          {Main: debug.Module{Version: "v0.0.0-20260101000000-0123456789ab"}},
		"":                      {Main: debug.Module{Version: "(devel)"}},
	} {
		if got := commit(&info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
