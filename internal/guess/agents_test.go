package guess

import (
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

func TestGuessesAboutAgents(t *testing.T) {
	g := New(catalog.Words{})
	for _, c := range []struct {
		guess   func(string) Hit
		yes, no []string
	}{
		{g.AgentTopic, []string{"ToolCall", "toolbox", "llmClient", "SupportAgent"}, []string{"stool", "AgentPool", "sum"}},
		{g.ReadsInput, []string{"ReadString", "nextUserMessage", "Recv"}, []string{"ReadFile", "Scanner"}},
		{g.MakesError, []string{"New", "Errorf", "wrapError"}, []string{"Err", "NewOrder", "Save"}},
		{g.TellsOfFailure, []string{"Error: no disk", "could not load it"}, []string{"the log of the night has an error"}},
		{g.GivesCode, []string{"rate_limited: wait", `{"code":%q}`}, []string{"the decoder failed"}},
		{
			g.VagueFailure,
			[]string{"error", "Something went wrong, please try again", `{"status":"error"}`, "Error: %v", "Unable to process."},
			[]string{"", "ok", "unavailable", "failed to load the ticket", "error: id is required"},
		},
	} {
		for _, name := range c.yes {
			if hit := c.guess(name); !hit.Fired() || hit.Subject != name {
				t.Errorf("the guess does not fire for %q", name)
			}
		}
		for _, name := range c.no {
			if hit := c.guess(name); hit.Fired() {
				t.Errorf("%s fires for %q", hit.ID, name)
			}
		}
	}
}
