package overview

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"example.com/retrykata/grader/rules"
)

// formulaStart finds what a spreadsheet would run, also where it splits cells at semicolons.
var formulaStart = regexp.MustCompile(`(^|;)([\s\pZ"]*[-+=@＝＋－＠])`)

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
			record[i] = formulaStart.ReplaceAllString(cells[column], "$1'$2")
		}
		records = append(records, record)
	}
	_, err := io.WriteString(w, "\uFEFF") // or Excel does not read it as UTF-8
	if err != nil {
		return err
	}
	sheet := csv.NewWriter(w)
	sheet.UseCRLF = true
	return sheet.WriteAll(records)
}

// cellsOf returns a student's cells by column. Where there is no mark there is no cell.
func (c *Class) cellsOf(s Student) map[string]string {
	cells := map[string]string{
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
