package options

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Channel is what the connection behind a gRPC stub does with one call.
type Channel struct {
	Interceptors []*value.Value  // those that are functions of the user's
	Retry        *value.Settings // nil unless a library's interceptor or the service config adds attempts
}

// ChannelOf returns the channel of a call of a stub.
func (m Reader) ChannelOf(c *calls.Call) (ch Channel) {
	w := &c.Path
	dialed := m.ProvenanceOf(w, c.Args[0]).Settings
	if dialed == nil || dialed.Library == nil || !dialed.Library.Retry.Channel {
		return ch
	}
	chosen := &value.Settings{Library: dialed.Library}
	for _, v := range dialed.Choices[catalog.Interceptors].Values {
		chain, known := m.Elements(w, v)
		if !known {
			chain = []*value.Value{v}
		}
		for _, interceptor := range chain {
			if interceptor.Kind == value.Closure {
				ch.Interceptors = append(ch.Interceptors, interceptor)
			} else if s := interceptor.Settings; s != nil && s.Library != nil && s.Library.Retry.Channel {
				chosen = s.Then(m.ofArgument(c, c.Params()[len(c.Params())-1], false))
			}
		}
	}
	if _, counted := chosen.Choices[catalog.Attempts]; counted {
		ch.Retry = chosen
	} else if config := dialed.Choices[catalog.ServiceConfig]; len(config.Values) > 0 {
		text, _ := config.Values[0].Exact()
		service := strings.TrimSuffix(strings.TrimSuffix(c.Target.Name, "."+c.Short), "Client")
		if policy := policyIn(text, service, c.Short); policy != nil {
			ch.Retry = &value.Settings{Library: dialed.Library, Choices: policy.choices(config)}
		}
	}
	return ch
}

// A retryPolicy is that of a gRPC service config.
type retryPolicy struct {
	MaxAttempts                int
	InitialBackoff, MaxBackoff string
	BackoffMultiplier          float64
	RetryableStatusCodes       []json.RawMessage // names or numbers
}

// policyIn returns the policy that a service config gives a method, or nil. The entry that names it most closely counts.
func policyIn(config, service, method string) (policy *retryPolicy) {
	var parsed struct {
		MethodConfig []struct {
			Name        []struct{ Service, Method string }
			RetryPolicy *retryPolicy
		}
	}
	if json.Unmarshal([]byte(config), &parsed) != nil {
		return nil
	}
	best := 0
	for _, entry := range parsed.MethodConfig {
		for _, name := range entry.Name {
			closeness := 0
			switch sameService := strings.EqualFold(calls.LastName(name.Service), service); {
			case name.Service == "":
				closeness = 1
			case sameService && name.Method == "":
				closeness = 2
			case sameService && name.Method == method:
				closeness = 3
			}
			if closeness > best {
				best, policy = closeness, entry.RetryPolicy
			}
		}
	}
	if policy == nil || policy.MaxAttempts < 2 || len(policy.RetryableStatusCodes) == 0 {
		return nil // gRPC takes no such policy
	}
	return policy
}

// maxChannelAttempts is where gRPC caps the attempts of a policy.
const maxChannelAttempts = 5

func (p *retryPolicy) choices(config value.Choice) map[catalog.Setting]value.Choice {
	choices := map[catalog.Setting]value.Choice{}
	set := func(name catalog.Setting, values ...*value.Value) {
		choices[name] = value.Choice{Values: values, Pos: config.Pos}
	}
	duration := func(text string) *value.Value {
		d, err := time.ParseDuration(text)
		if err != nil {
			return value.UnknownSetting
		}
		return value.NumberOf(int64(d))
	}
	set(catalog.Attempts, value.NumberOf(int64(min(p.MaxAttempts, maxChannelAttempts))))
	set(catalog.Grows, value.TextOf(string(catalog.Exponential)))
	set(catalog.Delay, duration(p.InitialBackoff))
	set(catalog.MaxDelay, duration(p.MaxBackoff))
	set(catalog.Factor, value.FloatOf(p.BackoffMultiplier))
	var codes []*value.Value
	for _, raw := range p.RetryableStatusCodes {
		var code int
		if json.Unmarshal(raw, &code) != nil {
			name := strings.NewReplacer(`"`, "", "_", "", "CANCELLED", "CANCELED").Replace(string(raw))
			code = slices.IndexFunc(catalog.Codes, func(known string) bool { return strings.EqualFold(known, name) })
		}
		codes = append(codes, value.NumberOf(int64(code)))
	}
	set(catalog.RetryOn, codes...)
	return choices
}
