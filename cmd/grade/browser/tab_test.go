package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	require.NoError(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), // the pages need no network
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

// A tab shows the pages of a marks folder.
type tab struct {
	*testing.T
	marks
	ctx context.Context
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	require.NoError(b, chromedp.Do(b.ctx, steps...))
}

func (b tab) open(page string) {
	address := "file://" + filepath.ToSlash(filepath.Join(b.dir, page))
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
}

func (b tab) text(script string) string {
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	require.NoError(b, err)
	return value
}

// await waits for something that a click sets off. A page that is on its way out may fail to answer.
func (b tab) await(condition string) {
	require.Eventually(b, func() bool {
		ctx, cancel := context.WithTimeout(b.ctx, time.Second)
		defer cancel()
		met, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && `+condition))
		return err == nil && met
	}, time.Minute, 10*time.Millisecond, condition)
}

// shown returns the ids of the rows that the filter leaves.
func (b tab) shown() string {
	const rows = `[...document.querySelectorAll("#students tbody tr:not([hidden])")]`
	return b.text(rows + ".map(row => row.cells[1].textContent)")
}

// filter sets fields of the form, given as name and value in turn, and returns the ids that are left.
func (b tab) filter(pairs ...string) string {
	b.open("index.html")
	for i := 0; i < len(pairs); i += 2 {
		b.text(fmt.Sprintf(`form.elements[%q].value = %q`, pairs[i], pairs[i+1]))
		b.text(`form.dispatchEvent(new Event("input"))`)
	}
	return b.shown()
}
