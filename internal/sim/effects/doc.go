// Package effects says what an operation does to the world, and what protects it from happening twice.
//
// An operation is a call that can fail and whose body is not followed. [Describer.Describe] reads it as
// one of three things: an HTTP request, judged by its method and path; a SQL statement, judged by its
// text; or any other call, judged by the catalog or else by its name. For a write it collects the
// idempotency keys that reach the wire, as values, so that a trial can compare those of two attempts.
// It also lists the readers that the operation uses up.
//
// The package only reads a path's state. Building a request and running an operation is left to package models.
package effects
