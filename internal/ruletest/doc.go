// Package ruletest tests all rules together, through the real command.
//
// Cases are the packages of testdata/src, a module of its own. A comment
//
//	// want "rule" "rule: regexp"
//
// lists every finding on its line. FILE.go.golden is FILE.go after
// "retrylint -fix", and a package's unfixed.golden lists the findings that are left.
//
// Each archive in testdata/proofs is a program that runs a faulty client against
// a fake service. Its sections "before" and "after" hold what it prints before
// and after it is fixed. A line "args: ..." in its comment gives flags for the fix.
//
// The module testdata/agentsdks holds cases for SDKs that take minutes to
// compile. It is linted and fixed in the same way, but only type-checked.
// The module testdata/sdks does the same for the catalog's SDKs, and is only linted.
//
// With -update, the tests write the golden files and the pages in docs/rules.
package ruletest
