package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPages(t *testing.T) {
	ctx := startChromium(t)
	class := gradeClass(t)
	for name, check := range map[string]func(tab){
		"filters are exact":             filtersAreExact,
		"Back keeps filter and sort":    backKeepsFilterAndSort,
		"reteaching adds up to the CSV": reteachingAddsUp,
		"text stays text":               textStaysText,
		"feedback fits a phone":         feedbackFitsAPhone,
		"the lecture names nobody":      lectureNamesNobody,
		"contrast":                      contrastIsEnough,
	} {
		t.Run(name, func(t *testing.T) { check(tab{t, class, ctx}) })
	}
}

func filtersAreExact(b tab) {
	for _, rule := range []string{"cap", "wrap"} {
		lost := b.whoHas(rule, "0")
		assert.Equal(b, strings.Join(lost, ","), b.filter("text", rule))
		assert.Equal(b, strings.Join(lost, ","), b.filter("rule", rule))
		assert.Equal(b, fmt.Sprint(len(lost), " of 27 students"), b.text(`window.count.textContent`))
	}
	assert.Equal(b, strings.Join(b.whoHas("cap", "6"), ","), b.filter("rule", "cap", "outcome", "passed"))
	assert.Equal(b, strings.Join(b.whoHas("status", "failed"), ","), b.filter("status", "failed"))
	assert.Equal(b, "2", b.filter("text", "Full marks"))
	assert.Equal(b, "2", b.filter("text", "garcia"))
	require.Len(b, b.whoHas("same_as", "same-10"), 2)
	assert.Equal(b, strings.Join(b.whoHas("same_as", "same-1"), ","), b.filter("text", "same-1"))
	assert.Contains(b, b.text(`document.querySelector("h2").textContent`), "Check by hand: 20")
}

func backKeepsFilterAndSort(b tab) {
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

func reteachingAddsUp(b tab) {
	b.open("index.html")
	for _, rule := range []string{"cap", "defaults", "last-error"} {
		summary := b.text(fmt.Sprintf(`document.querySelector("[data-rule=%s] summary").textContent`, rule))
		assert.Contains(b, summary, fmt.Sprint(len(b.whoHas(rule, "0")), " of 27 lost it"))
	}
	b.text(`document.querySelector("[data-rule=cap] a").click()`)
	b.await(`form.elements.rule.value === "cap"`)
	assert.Equal(b, strings.Join(b.whoHas("cap", "0"), ","), b.shown())
}

func textStaysText(b tab) {
	for _, page := range []string{"index.html", b.pageOf("1")} {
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

func feedbackFitsAPhone(b tab) {
	const firstFix = `document.querySelector("#first + * h3")`
	b.do(chromedp.EmulateViewport(390, 660))
	defer b.do(chromedp.EmulateReset())
	for _, id := range b.whoHas("status", "failed") {
		b.open(b.pageOf(id))
		assert.Equal(b, "ID "+id, b.text(`document.querySelector("#student-id").textContent`))
		assert.Equal(b, "true", b.text(firstFix+".getBoundingClientRect().bottom < 660"), id)
		assert.Equal(b, "true", b.text("document.documentElement.scrollWidth <= 390"), id)
		assert.Empty(b, b.text(brokenNumbers), id)
		assert.NotContains(b, b.text(`[...document.querySelectorAll("h3, td")].map(part => part.innerText)`), `\n`, id)
	}
	b.open(b.pageOf("5"))
	assert.Regexp(b, `(?s)cap\s+blocked.*“Blocked” means`, b.text("document.body.innerText"))
}

func lectureNamesNobody(b tab) {
	b.open("lecture.html")
	assert.Contains(b, b.text(`document.querySelector("#last-error .source").textContent`), "errors.Join(")
	page := b.read(b, "lecture.html")
	for _, row := range b.rows {
		assert.NotContains(b, page, strings.Fields(row["student"])[0])
	}
	assert.NotRegexp(b, `\d/100|students/`, page)
	assert.NotContains(b, b.text(`[...document.querySelectorAll(".source")].map(code => code.textContent)`), "//")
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

func contrastIsEnough(b tab) {
	for _, scheme := range []string{"dark", "light"} {
		feature := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: scheme}
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{feature}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media)
		require.NoError(b, err)
		for _, page := range []string{"index.html", "lecture.html", b.pageOf("4"), b.pageOf("5")} {
			b.open(page)
			assert.Empty(b, b.text(faintText), "%s, %s", page, scheme)
		}
	}
}
