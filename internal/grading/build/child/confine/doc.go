// Package confine is how a child finishes its own confinement. Only its source is used by the command.
package confine
