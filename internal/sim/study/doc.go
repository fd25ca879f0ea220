// Package study finds out what a retry does by trying it.
//
// People write retries in too many shapes to match, so a candidate is run. The interpreter first runs the
// function up to the candidate. A study then runs its passes several times over, each time as a trial:
//
//   - The survey lets every operation work. It lists the operations, and shows whether success leaves.
//   - The any-failure run fails each operation in a way for which every test is unknown. It shows which
//     operations are come back to, and whether they then work on the same thing.
//   - One trial for each failure, such as a timeout, a 429 or a sentinel that the code tests, gives a row of
//     the site's table of decisions.
//   - One trial for each sentinel or error type that the attempt makes keeps only the paths that return it.
//   - An exhaustion run lets a failure never clear. It shows the bound and the pauses, and its paths are
//     followed to the end of the function to see what becomes of the cause.
//
// The result is an [Observation] of plain data. It says what happened, and not whether that is acceptable.
package study
