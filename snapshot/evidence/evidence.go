// Package evidence joins a heap snapshot to what is known of the program's code.
package evidence
