//go:build !linux

package child

import "errors"

func install([]byte) error { return errors.ErrUnsupported }
