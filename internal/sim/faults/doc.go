// Package faults decides what code can learn from a failure, and notes what it does with it.
//
// A failure is injected as one error value, or as one response, that stands for the failure of the current
// scenario. Tests of it are decided from the catalog, and a test that no standard failure passes adds a
// failure of its own, which later trials inject. A path's trace records who is told of the cause.
package faults
