// Package corpus has only tests. They capture each program of testdata/leaks, whose answer is
// known, and judge what package diff reports about it. That folder's README defines the figures.
package corpus
