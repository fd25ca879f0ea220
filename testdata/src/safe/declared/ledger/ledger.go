// Package ledger holds the types of a client.
package ledger

import "net/http"

type Entry struct{ Title string }

type APIError struct{ StatusCode int }

func (e *APIError) Error() string { return http.StatusText(e.StatusCode) }
