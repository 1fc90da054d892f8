package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/internal/corpus"
)

func browser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the pages were not tested in a browser")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

// A tab shows the pages of a marks folder.
type tab struct {
	*testing.T
	ctx context.Context
	out string
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	require.NoError(b, chromedp.Do(b.ctx, steps...))
}

func (b tab) open(page string) {
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(b.out, page))))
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

const attack = `<script>window.attacked = true</script><img src=x onerror="window.attacked = true">`

// classForPages has seven students with a story each, and ten pairs who handed in the same broken file.
func classForPages() tree {
	edited := func(edit string) string { return corpus.Edit(edit).Source }
	const giveUp = "- !p.retryable(err) {\n- return zero, err\n+ !p.retryable(err) {\n+ return zero, "
	students := []struct{ name, source string }{
		{attack, edited("- var zero T\n+ var zero T\n+ panic(`" + attack + "`)")},
		{"Ejemplo García", corpus.Reference()},
		{"Wrapford Capsample", edited("- p.Attempts = 3\n+ p.Attempts = 4")},
		{"Uncapped", edited("- limit := float64(p.MaxDelay)\n+ limit := 1e18")},
		{"Fieldless", strings.ReplaceAll(corpus.Reference(), "MaxDelay", "ceiling")},
		{"Zebulon Joiner", edited(giveUp + `errors.Join(errors.New("Zebulon"), errors.New("quit")) // Zebulon's own`)},
		{"Jittery", edited("- rand.Float64()\n+ 1.262*rand.Float64()")},
	}
	download := tree{}
	for i := range len(students) + 20 {
		name := "Pair"
		source := fmt.Sprintf("package retry\nfunc Do(%d", (i-len(students))/2)
		if i < len(students) {
			name = students[i].name
			source = students[i].source
		}
		download[fmt.Sprintf("submission_%d/retry.go", i+1)] = source
		download["submission_metadata.yml"] += fmt.Sprintf(
			"submission_%d: {':submitters': [{':name': '%s', ':sid': %[1]d}]}\n", i+1, name)
	}
	return download
}

func TestPagesInABrowser(t *testing.T) {
	ctx := browser(t)
	rows, out := gradeClass(t, classForPages())
	for name, check := range map[string]func(tab, []map[string]string){
		"filters are exact":             filtersAreExact,
		"Back keeps filter and sort":    backKeepsFilterAndSort,
		"reteaching adds up to the CSV": reteachingAddsUp,
		"text stays text":               textStaysText,
		"feedback fits a phone":         feedbackFitsAPhone,
		"the lecture names nobody":      lectureNamesNobody,
		"contrast":                      contrastIsEnough,
	} {
		t.Run(name, func(t *testing.T) { check(tab{t, ctx, out}, rows) })
	}
}

// whoHas returns the ids with a value in a column of the CSV.
func whoHas(rows []map[string]string, column, value string) (ids []string) {
	for _, row := range rows {
		if row[column] == value {
			ids = append(ids, row["id"])
		}
	}
	return ids
}

func pageOf(rows []map[string]string, id string) string {
	return rows[slices.IndexFunc(rows, func(row map[string]string) bool { return row["id"] == id })]["feedback"]
}

func filtersAreExact(b tab, rows []map[string]string) {
	for _, rule := range []string{"cap", "wrap"} {
		lost := whoHas(rows, rule, "0")
		assert.Equal(b, strings.Join(lost, ","), b.filter("text", rule))
		assert.Equal(b, strings.Join(lost, ","), b.filter("rule", rule))
		assert.Equal(b, fmt.Sprint(len(lost), " of 27 students"), b.text(`window.count.textContent`))
	}
	assert.Equal(b, strings.Join(whoHas(rows, "cap", "6"), ","), b.filter("rule", "cap", "outcome", "passed"))
	assert.Equal(b, strings.Join(whoHas(rows, "status", "failed"), ","), b.filter("status", "failed"))
	assert.Equal(b, "2", b.filter("text", "Full marks"))
	assert.Equal(b, "2", b.filter("text", "garcia"))
	require.Len(b, whoHas(rows, "same_as", "same-10"), 2)
	assert.Equal(b, strings.Join(whoHas(rows, "same_as", "same-1"), ","), b.filter("text", "same-1"))
	assert.Contains(b, b.text(`document.querySelector("h2").textContent`), "Check by hand: 20")
}

func backKeepsFilterAndSort(b tab, _ []map[string]string) {
	b.open("index.html")
	sortByID := chromedp.Click(chromedp.CSS("#students th:nth-child(2) button"))
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "lost points"), sortByID)
	require.Equal(b, "1,3,4,5,6,7", b.shown())
	b.do(sortByID, chromedp.Click(chromedp.CSS("#students tbody tr:not([hidden]) a")))
	b.await(`location.pathname.includes("/students/")`)
	b.text("history.back()")
	b.await(`location.pathname.endsWith("index.html")`)
	assert.Equal(b, "7,6,5,4,3,1", b.shown())
	assert.Equal(b, "lost points", b.text(`document.querySelector("#filter").value`))
}

func reteachingAddsUp(b tab, rows []map[string]string) {
	b.open("index.html")
	for _, rule := range []string{"cap", "defaults", "last-error"} {
		summary := b.text(fmt.Sprintf(`document.querySelector("[data-rule=%s] summary").textContent`, rule))
		assert.Contains(b, summary, fmt.Sprint(len(whoHas(rows, rule, "0")), " of 27 lost it"))
	}
	b.text(`document.querySelector("[data-rule=cap] a").click()`)
	b.await(`form.elements.rule.value === "cap"`)
	assert.Equal(b, strings.Join(whoHas(rows, "cap", "0"), ","), b.shown())
}

func textStaysText(b tab, rows []map[string]string) {
	for _, page := range []string{"index.html", pageOf(rows, "1")} {
		b.open(page)
		assert.Contains(b, b.text("document.body.innerText"), attack)
		assert.Equal(b, "undefined", b.text("window.attacked"))
	}
	assert.Equal(b, "0/100 "+attack, b.text(`document.querySelector("h1").textContent`))
}

// brokenNumbers finds lengths of time, such as 2.524s, that run over two lines.
const brokenNumbers = `[...document.querySelectorAll(".timeline td")].flatMap(cell => [...cell.childNodes])
	.filter(node => node.nodeType === Node.TEXT_NODE)
	.flatMap(node => [...node.data.matchAll(/\d[\d.]*m?s/g)].filter(found => {
		const range = new Range();
		range.setStart(node, found.index);
		range.setEnd(node, found.index + found[0].length);
		return range.getClientRects().length > 1;
	}))`

func feedbackFitsAPhone(b tab, rows []map[string]string) {
	const firstFix = `document.querySelector("#first + * h3")`
	b.do(chromedp.EmulateViewport(390, 660))
	defer b.do(chromedp.EmulateReset())
	for _, id := range whoHas(rows, "status", "failed") {
		b.open(pageOf(rows, id))
		assert.Equal(b, "ID "+id, b.text(`document.querySelector("#student-id").textContent`))
		assert.Equal(b, "true", b.text(firstFix+".getBoundingClientRect().bottom < 660"), id)
		assert.Equal(b, "true", b.text("document.documentElement.scrollWidth <= 390"), id)
		assert.Empty(b, b.text(brokenNumbers), id)
		assert.NotContains(b, b.text(`[...document.querySelectorAll("h3, td")].map(part => part.innerText)`), `\n`, id)
	}
	b.open(pageOf(rows, "5"))
	assert.Regexp(b, `(?s)cap\s+blocked.*“Blocked” means`, b.text("document.body.innerText"))
}

func lectureNamesNobody(b tab, rows []map[string]string) {
	b.open("lecture.html")
	assert.Contains(b, b.text(`document.querySelector("#last-error .code").textContent`), "errors.Join(")
	page := readFile(b, b.out, "lecture.html")
	for _, row := range rows {
		assert.NotContains(b, page, strings.Fields(row["student"])[0])
	}
	assert.NotRegexp(b, `\d/100|students/`, page)
	assert.NotContains(b, b.text(`[...document.querySelectorAll(".code")].map(code => code.textContent)`), "//")
}

// faintText finds text whose contrast with what is behind it is under 4.5:1, by the formula of WCAG 2.
const faintText = `(() => {
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
		.map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
		.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
	const behind = element => {
		const colour = getComputedStyle(element).backgroundColor;
		return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
	};
	return [...document.body.querySelectorAll(":not(i, script, style)")].filter(element => {
		const ratio = luminance(getComputedStyle(element).color) / luminance(behind(element));
		return Math.max(ratio, 1 / ratio) < 4.5;
	}).map(element => element.outerHTML.slice(0, 60));
})()`

func contrastIsEnough(b tab, rows []map[string]string) {
	for _, scheme := range []string{"dark", "light"} {
		feature := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: scheme}
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{feature}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media)
		require.NoError(b, err)
		for _, page := range []string{"index.html", "lecture.html", pageOf(rows, "4"), pageOf(rows, "5")} {
			b.open(page)
			assert.Empty(b, b.text(faintText), "%s, %s", page, scheme)
		}
	}
}
