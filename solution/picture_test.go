//grade:ignore

package retry

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var picture = flag.String("picture", "", "draw the herd to this SVG file")

const (
	clients = 100
	slot    = 250 * time.Millisecond
)

// herd returns when each client retries, if all fail together and go on failing.
func herd(t *testing.T, jitter float64) (retries [clients][]time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		policy := Policy{Attempts: 5, Delay: time.Second, Jitter: jitter}
		start := time.Now()
		var all sync.WaitGroup
		for i := range retries {
			all.Go(func() {
				_, _ = Do(t.Context(), policy, func(context.Context) (int, error) {
					retries[i] = append(retries[i], time.Since(start))
					return 0, errors.New("down")
				})
				retries[i] = retries[i][1:] // the first call is no retry
			})
		}
		all.Wait()
	})
	return retries
}

func load(retries [clients][]time.Duration) (bySlot map[time.Duration]int, peak int) {
	bySlot = map[time.Duration]int{}
	for _, at := range slices.Concat(retries[:]...) {
		bySlot[at.Truncate(slot)]++
	}
	return bySlot, slices.Max(slices.Collect(maps.Values(bySlot)))
}

func TestJitterBreaksUpTheHerd(t *testing.T) {
	steady := herd(t, 0)
	jittered := herd(t, 0.5)
	_, steadyPeak := load(steady)
	_, jitteredPeak := load(jittered)
	assert.Equal(t, clients, steadyPeak)
	assert.Less(t, jitteredPeak, 70) // about 30

	if *picture != "" {
		svg := svgStart + panel(0, "Jitter: 0", steady) + panel(190, "Jitter: 0.5", jittered) + "</svg>\n"
		require.NoError(t, os.WriteFile(*picture, []byte(svg), 0o666))
	}
}

const (
	svgStart = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380" font-family="sans-serif" ` +
		`font-size="13"><rect width="760" height="380" fill="#fff"/>` + "\n"
	svgTitle = `<text x="20" y="22"><tspan font-weight="bold">%s</tspan>, retries in each %s: at most %d</text>` + "\n"
	svgBar   = `<rect x="%.0f" y="%.1f" width="7" height="%.1f" fill="#3b7dd8"/>` + "\n"
	svgLabel = `<text x="%.0f" y="173" fill="#59636e" text-anchor="middle">%s</text>` + "\n"
	svgAxis  = `<path d="M20 155H740" stroke="#59636e"/>`
)

func panel(top int, title string, retries [clients][]time.Duration) string {
	x := func(at time.Duration) float64 { return 20 + 32*at.Seconds() }
	bySlot, peak := load(retries)
	var svg strings.Builder
	fmt.Fprintf(&svg, svgTitle, title, slot, peak)
	for _, at := range slices.Sorted(maps.Keys(bySlot)) {
		height := 1.2 * float64(bySlot[at])
		fmt.Fprintf(&svg, svgBar, x(at), 155-height, height)
	}
	for at := time.Duration(0); at <= 22*time.Second; at += 2 * time.Second {
		fmt.Fprintf(&svg, svgLabel, x(at), at)
	}
	return fmt.Sprintf(`<g transform="translate(0 %d)">%s%s</g>`+"\n", top, &svg, svgAxis)
}
