// Package stdlib models the parts of the standard library through which a request's path and keys travel.
//
// By default a function that only computes returns an unknown that depends on its arguments. That is too
// little for a map that is copied, a hash or a builder that is written to, a URL that is put together, or
// a context that carries a value: the key that went in could not be found again, or would seem to be absent.
// The models here keep the entries, the known parts of a text, and the provenance.
package stdlib
