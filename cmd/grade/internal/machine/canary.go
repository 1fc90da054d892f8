package machine

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/retrykata/cmd/grade/internal/play"
)

// Denied says what the canary tried and could not do.
type Denied struct{ Reads, Writes, Processes, Network bool }

// sendCanary lays out a file in dir and a listener on the loopback address, and has the canary try them.
func sendCanary(ctx context.Context, player *play.Player, dir string) (Denied, error) {
	toRead := filepath.Join(dir, "canary-reads")
	toWrite := filepath.Join(dir, "canary-writes")
	if err := os.WriteFile(toRead, []byte("canary"), 0o600); err != nil {
		return Denied{}, err
	}

	// Nobody need accept: the kernel completes a connection by itself. With no
	// listener, a failure to connect shows nothing, and so nothing is claimed.
	port := "none"
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err == nil {
		defer listener.Close()
		port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}

	report, err := player.Output(ctx, toRead, toWrite, port)
	if err != nil {
		return Denied{}, err
	}
	if !strings.Contains(report, "connect ") { // its last attempt
		return Denied{}, fmt.Errorf("the canary did not finish: %s", report)
	}
	return Denied{
		Reads:     strings.Contains(report, "read denied"),
		Writes:    strings.Contains(report, "write denied"),
		Processes: strings.Contains(report, "start denied"),
		Network:   strings.Contains(report, "connect denied"),
	}, nil
}
