package cache

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"example.com/retrykata/internal/files"
)

// A record is a line with a digest, and then the JSON that it is the digest of.

// Load reads a record. One that is damaged counts as missing.
func Load[T any](path string) (value T, found bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value, false
	}
	digest, body, _ := strings.Cut(string(data), "\n")
	if digest != Digest(body) {
		return value, false
	}
	err = json.Unmarshal([]byte(body), &value)
	return value, err == nil
}

// Save writes a record.
func Save[T any](path string, value T) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Write(path, fmt.Appendf(nil, "%s\n%s", Digest(string(body)), body))
}

// Write puts a file in the cache, in place of whatever is there.
func Write(path string, data []byte) error {
	info, err := os.Lstat(path)
	if err == nil && info.IsDir() {
		_ = os.RemoveAll(path) // if it stays, Replace says so
	}
	if err := files.Replace(path, data); err != nil {
		return fmt.Errorf("%w\nset GRADE_CACHE to a folder that has room and that you may write in", err)
	}
	return nil
}
