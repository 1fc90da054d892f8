package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/corpus"
)

func browser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the pages were not tested in a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

func TestPagesInABrowser(t *testing.T) {
	ctx := browser(t)
	const attack = `<script>window.attacked = true</script><img src=x onerror="window.attacked = true">`
	right := corpus.Reference(t)
	_, out := gradeClass(t, tree{
		"submission_metadata.yml": `
submission_1: {":submitters": [{":name": '` + attack + `'}]}
submission_2: {":submitters": [{":name": B}]}
submission_3: {":submitters": [{":name": C}]}
submission_4: {":submitters": [{":name": D}]}`,
		"submission_1/retry.go": corpus.Edit(t, "- var zero T\n+ var zero T\n+ panic(`"+attack+"`)").Source,
		"submission_2/retry.go": right,
		"submission_3/retry.go": corpus.Edit(t, "- p.Attempts = 3\n+ p.Attempts = 4").Source,
		"submission_4/retry.go": right,
	})

	do := func(step chromedp.Action[chromedp.Void]) { require.NoError(t, chromedp.Do(ctx, step)) }
	text := func(script string) string {
		value, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+script+")"))
		require.NoError(t, err)
		return value
	}
	const scores = `[...document.querySelectorAll("#students tbody tr:not([hidden])")].map(row => row.cells[3].textContent)`
	sortByScore := chromedp.Click(chromedp.CSS("#students th:nth-child(4) button"))

	do(chromedp.Navigate("file://" + filepath.ToSlash(filepath.Join(out, "index.html"))))
	assert.Equal(t, "0,100,96,100", text(scores))
	do(sortByScore)
	assert.Equal(t, "0,96,100,100", text(scores))
	do(sortByScore)
	assert.Equal(t, "100,100,96,0", text(scores))
	do(chromedp.SendKeys(chromedp.CSS("#filter"), "IDENTICAL"))
	assert.Equal(t, "100,100", text(scores))
	assert.Contains(t, text("document.body.textContent"), "it panicked: "+attack)
	assert.Equal(t, "undefined", text("window.attacked"))

	do(chromedp.Navigate(text(`[...document.querySelectorAll("#students a")].find(a => a.textContent.startsWith("<")).href`)))
	assert.Equal(t, "0/100 "+attack, text(`document.querySelector("h1").textContent`))
	assert.Contains(t, text("document.body.innerText"), "it panicked: "+attack)
	assert.Equal(t, "undefined", text("window.attacked"))
}
