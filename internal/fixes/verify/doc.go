// Package verify checks fixes by analyzing the fixed code.
//
// A fix passes if the edited package type-checks, its finding is gone, no other
// has appeared, and the simulation of its retry differs only where the fix
// says that it will: see [edit.Aim]. All of that happens inside the analysis
// pass, so every driver offers the same fixes.
//
// Analyzing a package again for each fix would take time that grows with the
// square of its size. Fixes that cannot affect each other are therefore made
// together, in a batch, and each is judged by the declarations that depend on
// its edits. A batch is split only if something goes wrong that cannot be traced to one fix.
// Of the edited package, only the functions whose studies have run the edited code are studied again.
package verify
