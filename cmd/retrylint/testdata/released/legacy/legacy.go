// Package legacy is excluded.
package legacy

func Get(api interface{ Fetch() error }) {
	for api.Fetch() != nil {
	}
}
