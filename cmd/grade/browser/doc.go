// Package browser tests the pages of a marks folder in Chromium, which must be on PATH.
//
// It is a module of its own, so that nobody who does the kata downloads the browser's driver.
// It builds the command from the checkout, which go test's cache cannot see:
//
//	go test -C cmd/grade/browser -count=1
package browser
