// Package lsp is retrylint's language server. It runs beside gopls, which cannot load other analyzers.
//
// Messages are handled one at a time and never wait for an analysis: they read the last report of a package,
// and mark packages as due. One goroutine analyzes what is due, with the text of the open documents in place
// of their files. A newer edit cancels its run, and the packages stay due.
//
// A report keeps the text that it was made from, and outlives it: while a package does not compile, or its
// configuration is wrong, the last report stands. Its places are carried to the present text by a diff.
// Its fixes are offered only for the very text that they were written for.
package lsp
