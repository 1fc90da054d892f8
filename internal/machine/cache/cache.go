// Package cache is the folder for what grade keeps between runs. Anything in
// it may be missing, damaged or read-only.
package cache

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// A Dir is the cache's absolute path. The folder need not exist yet.
type Dir string

// Find returns the folder that the user's settings name.
func Find() (Dir, error) {
	if chosen := os.Getenv("GRADE_CACHE"); chosen != "" {
		dir, err := filepath.Abs(chosen)
		return Dir(dir), err
	}
	user, _ := os.UserCacheDir() // a CI job may have no home
	parent := cmp.Or(user, os.Getenv("GOCACHE"))
	if !filepath.IsAbs(parent) {
		return "", errors.New("there is no cache folder; set GRADE_CACHE to one that grade may use")
	}
	return Dir(filepath.Join(parent, "retrykata")), nil
}

// Kit returns the path of the kit with this identity.
func (d Dir) Kit(identity ...string) string {
	return filepath.Join(string(d), "kit-"+Digest(identity...))
}

// Toolchain returns the path of the record of the toolchain with this identity.
func (d Dir) Toolchain(identity ...string) string {
	return filepath.Join(string(d), "go-"+Digest(identity...))
}

// ours matches what Kit and Toolchain name. GRADE_CACHE may hold other things too.
var ours = regexp.MustCompile(`^(kit|go)-[0-9a-f]{20}$`)

// Digest returns a short name for a list of texts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:10])
}

const (
	day      = 24 * time.Hour
	lifetime = 30 * day // of what goes unused
)

// Use notes that a kit is in use. Once a day for each kit, it also removes what
// has gone unused. None of this matters to a verdict, so errors are dropped.
func (d Dir) Use(kit string) {
	info, err := os.Stat(kit)
	if err == nil && time.Since(info.ModTime()) < day {
		return
	}
	_ = os.Chtimes(kit, time.Time{}, time.Now())

	entries, _ := os.ReadDir(string(d))
	for _, entry := range entries {
		path := filepath.Join(string(d), entry.Name())
		if path == kit || !ours.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(path)
		}
	}
}
