package assignment

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/retrykata/grader/rules"
)

func TestString(t *testing.T) {
	for want, asked := range map[string]Assignment{
		"every rule":                  {Round: Write},
		"the core stage and cap":      {Round: Write, Stage: rules.Core, Rules: []string{"cap"}},
		"the stages up to production": {Round: Write, Stage: rules.Production},
		"cap, jitter":                 {Round: Write, Rules: []string{"cap", "jitter"}},
	} {
		assert.Equal(t, want, asked.String())
	}
}

const corePack = `{"version": 1, "round": "write", "stage": "core"}`

func TestAround(t *testing.T) {
	files := fstest.MapFS{
		"kata/" + FileName:     {Data: []byte(corePack)},
		"kata/task/retry.go":   {},
		"kata/other/answer.go": {},
		"old/task/retry.go":    {},
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))

	delete(files, "old/task/retry.go")
	zipped, err := os.Create(filepath.Join(dir, "kata.zip"))
	require.NoError(t, err)
	archive := zip.NewWriter(zipped)
	require.NoError(t, archive.AddFS(files))
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())

	for path, found := range map[string]bool{
		"kata": true, "kata/task": true, "kata/task/retry.go": true, "kata.zip": true,
		"kata/other": false, "kata/other/answer.go": false,
		"old": false, "old/task": false, ".": false, "missing": false,
	} {
		pack, err := Around(filepath.Join(dir, path))
		require.NoError(t, err, path)
		assert.Equal(t, found, pack != nil && pack.Stage == rules.Core, path)
	}
}

func TestTheFileAsPeopleSaveIt(t *testing.T) {
	utf16 := "\xff\xfe"
	for _, r := range corePack {
		utf16 += string(r) + "\x00"
	}
	for text, complaint := range map[string]string{
		"\ufeff" + corePack + "\r\n":       "",
		utf16:                              "",
		"{":                                "cannot be followed",
		`{"version": 2, "round": "write"}`: "version 2",
		`{"version": 1, "round": "write", "stage": "x"}`: "unknown stage",
		`{"version": 1}`: "unknown round",
	} {
		pack, err := read(fstest.MapFS{FileName: {Data: []byte(text)}}, FileName, FileName)
		if complaint != "" {
			assert.ErrorContains(t, err, complaint)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, rules.Core, pack.Stage)
	}
}
