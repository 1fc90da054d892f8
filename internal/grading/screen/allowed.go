package screen

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// allowedPackages may be used whole.
var allowedPackages = strings.Fields(`
	github.com/benbjohnson/clock
	bufio bytes cmp container/heap container/list container/ring context
	crypto/hmac crypto/md5 crypto/rand crypto/sha1 crypto/sha256 crypto/sha512
	encoding encoding/base64 encoding/binary encoding/hex encoding/json
	errors flag fmt hash hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash
	io io/fs iter log log/slog maps math math/big math/bits math/cmplx math/rand math/rand/v2
	net/netip net/url path regexp runtime runtime/metrics runtime/pprof runtime/trace
	slices sort strconv strings structs sync sync/atomic text/tabwriter time
	unicode unicode/utf16 unicode/utf8 unique weak`)

// allowedNames are the harmless parts of other packages, as patterns for matches.
var allowedNames = map[string]string{
	"database/sql":        "Err*",
	"database/sql/driver": "Err*",
	"net":                 "Err* OpError DNSError AddrError ParseError UnknownNetworkError InvalidAddrError",
	"net/http":            "Err* Status* Method*",
	"os": "Stdout Stderr File Exit Args Getenv LookupEnv Getpid Getppid Hostname Err* IsTimeout IsExist IsNotExist " +
		"IsPermission PathError LinkError SyscallError NewSyscallError",
	"reflect":       "*", // but see reflectMemory
	"runtime/debug": "Stack PrintStack ReadBuildInfo",
	"syscall":       "Errno Getpid ECONN* ETIMEDOUT EAGAIN EINTR EPIPE EBUSY ENET* EHOST* EWOULDBLOCK",
}

// reflectMemory is how reflect would stand in for unsafe.
var reflectMemory = []string{"NewAt", "SliceAt"}

// Packages returns everything that a submission may import.
func Packages() []string {
	return slices.Concat(allowedPackages, slices.Sorted(maps.Keys(allowedNames)))
}

func allowed(imported string) bool { return slices.Contains(allowedPackages, imported) }

func allowedName(imported, name string) bool {
	if imported == "reflect" && slices.Contains(reflectMemory, name) {
		return false
	}
	return matches(allowedNames[imported], name)
}

// matches reports whether a name fits any of the patterns, which are parted by spaces. A * stands for any letters.
func matches(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if fits, _ := path.Match(pattern, name); fits {
			return true
		}
	}
	return false
}

// writeItYourself is the reason for refusing another module.
const writeItYourself = "write the retries yourself, with the standard library and the clock"

// reason says why a package, or the rest of one, is not allowed.
func reason(imported string) string {
	top, _, _ := strings.Cut(imported, "/")
	switch {
	case imported == "C":
		return "cgo can do anything"
	case imported == "unsafe" || imported == "reflect":
		return "it can reach any memory"
	case strings.Contains(top, "."):
		return writeItYourself
	case top == "net" || imported == "crypto/tls" || imported == "log/syslog":
		return "it can reach the network"
	case slices.Contains([]string{"os", "syscall", "plugin", "embed", "io", "path"}, top):
		return "it can reach files or processes"
	}
	return "it is not among the packages that an answer may use"
}
