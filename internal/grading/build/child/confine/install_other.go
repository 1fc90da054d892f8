//go:build !linux

package confine

import "errors"

// Install is never called here: only Linux has filters.
func Install([]byte) error { return errors.ErrUnsupported }
