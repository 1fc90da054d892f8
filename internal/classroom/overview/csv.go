package overview

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"

	"example.com/retrykata/grader/rules"
)

// formula is what a spreadsheet would run. It is guarded with an apostrophe
// at the start of a cell, and after a semicolon, where some spreadsheets split cells.
const formula = `([\s\pZ"]*[-+=@＝＋－＠])`

var (
	unguarded = regexp.MustCompile(`(^|;)` + formula)
	guarded   = regexp.MustCompile(`(^|;)'` + formula)
)

// bom makes Excel read a file as UTF-8.
const bom = "\uFEFF"

// Cells are a row of the CSV, by column.
type Cells map[string]string

// CSV writes a row for each student.
func (c *Class) CSV(w io.Writer) error {
	header := []string{"student", "id", "status", "score", "max_score"}
	for _, group := range rules.ByStage(c.Rules) {
		header = append(header, string(group.Stage))
	}
	header = append(header, rules.IDs(c.Rules)...)
	header = append(header, "late", "hash", "note", "feedback", "same_as", "check_by_hand")

	records := [][]string{header}
	for _, s := range c.Students {
		cells := c.cellsOf(s)
		record := make([]string, len(header))
		for i, column := range header {
			record[i] = unguarded.ReplaceAllString(cells[column], "$1'$2")
		}
		records = append(records, record)
	}
	if _, err := io.WriteString(w, bom); err != nil {
		return err
	}
	sheet := csv.NewWriter(w)
	sheet.UseCRLF = true
	return sheet.WriteAll(records)
}

// ParseCSV returns the rows that [Class.CSV] wrote, or none if the text is not CSV.
func ParseCSV(text string) []Cells {
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, bom))).ReadAll()
	if err != nil || len(records) == 0 {
		return nil
	}
	var rows []Cells
	for _, record := range records[1:] {
		cells := Cells{}
		for i, column := range records[0] {
			cells[column] = guarded.ReplaceAllString(record[i], "$1$2")
		}
		rows = append(rows, cells)
	}
	return rows
}

// cellsOf returns a student's row. Where there is no mark there is no cell.
func (c *Class) cellsOf(s Student) Cells {
	cells := Cells{
		"student":       s.Name,
		"id":            s.ID,
		"status":        string(s.Status),
		"max_score":     strconv.Itoa(rules.Points(c.Rules)),
		"late":          s.Late,
		"note":          s.Note,
		"feedback":      s.Page,
		"same_as":       s.SameAs,
		"check_by_hand": s.ByHand,
	}
	if s.Result == nil {
		return cells
	}
	cells["score"] = strconv.Itoa(s.Result.Score)
	cells["max_score"] = strconv.Itoa(s.Result.MaxScore)
	cells["hash"] = s.Result.Submission.Hash
	for _, stage := range s.Result.Stages {
		cells[string(stage.Stage)] = strconv.Itoa(max(stage.Score, 0)) // no cell may start like a formula
	}
	for _, rule := range s.Result.Rules {
		cells[rule.ID] = strconv.Itoa(max(rule.Points, 0))
	}
	return cells
}
