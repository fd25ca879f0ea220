// Package calls says what is known of a function before it is called.
//
// A [Program] is the code that can be seen from one package. For each callee it gathers, once, a
// [state.Callee]: its body, if that can be read; its catalog entry or directive, which outranks the body;
// and the roles that its name suggests, which only [Program.RolesOf] can explain. It also answers
// questions about a body without running it, such as what it may call at any depth.
//
// A [Call] is one call on one path: the callee, the values of its arguments, and the path's state.
// The layers above give it a meaning, and return its outcomes.
package calls
