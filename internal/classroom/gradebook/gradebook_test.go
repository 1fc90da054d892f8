package gradebook

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const canvasExport = `Student,ID,SIS User ID,SIS Login ID,Section,Notes,Lab (6),Retry (7),Current Score (2027)
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,20.00,(read only)
"Exemple, Zoé",1101,007,zoe,A,,4.00,,80
"Muster, Max",1102,008,max,A,,,EX,
`

const moodleSheet = `Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,` +
	`Last modified (submission),Last modified (grade),Feedback comments
Participant 51,Zoé Exemple,9,Submitted,,20.00,Yes,"Monday, 4 January 2027",-,<p>Well done</p>
Participant 52,Max Muster,9,No submission,3.00,20.00,Yes,-,-,
`

func sheetFrom(t *testing.T, export, column, id string) string {
	book, err := parse(strings.NewReader(export), column)
	require.NoError(t, err, export)
	require.Len(t, book.People, 2, export)
	assert.Empty(t, book.People[0].Mark)
	assert.NotEmpty(t, book.People[1].Mark)
	var sheet strings.Builder
	require.NoError(t, book.WriteSheet(&sheet, map[string]string{id: book.Scale(47, 50)}))
	assert.Equal(t, strings.HasPrefix(export, utf8BOM), strings.HasPrefix(sheet.String(), utf8BOM))
	return strings.TrimPrefix(sheet.String(), utf8BOM)
}

// resaved returns an export as spreadsheets save it.
func resaved(t *testing.T, export string) []string {
	separated := func(separator string) string {
		return strings.NewReplacer(", ", ", ", ",", separator).Replace(export)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))
	require.NoError(t, err)
	return []string{
		export,
		"\uFEFF" + strings.ReplaceAll(export, "\n", "\r\n"),
		strings.ReplaceAll(export, "\n", "\r"),
		"sep=;\n" + separated(";"),
		"Marks for week 3,,\n\n" + export + ",,,\n",
		strings.ReplaceAll(export, "\n", ",,\n"),
		strings.ReplaceAll(export, "1101", `"1,101"`),
		strings.ReplaceAll(export, "1101", "1101.0"),
		utf16,
	}
}

func TestCanvasGetsOneColumn(t *testing.T) {
	const want = "Student,ID,Section,Retry (7)\nPoints Possible,,,20.00\n\"Exemple, Zoé\",1101,A,18.8\n"
	split := strings.NewReplacer("Student", "LastName,FirstName", `"Exemple, Zoé"`, "Exemple,Zoé",
		`"Muster, Max"`, "M,M", "Points Possible", "Mögliche Punkte,", "\n,", "\n,,").Replace(canvasExport)
	for _, export := range append(resaved(t, canvasExport), split) {
		for _, column := range []string{"retry", "7", "Retry (7)"} {
			assert.Equal(t, want, sheetFrom(t, export, column, "1101"))
		}
	}
}

func TestMoodleGetsItsOwnSheetBack(t *testing.T) {
	lines := strings.SplitAfter(moodleSheet, "\n")
	want := lines[0] + strings.Replace(lines[1], ",,20.00", ",18.8,20.00", 1)
	for _, export := range append(resaved(t, moodleSheet), strings.Replace(moodleSheet, "3.00", "ill", 1)) {
		assert.Equal(t, want, sheetFrom(t, export, "", "51"))
	}
}

func TestMoodleInOtherLanguages(t *testing.T) {
	for export, want := range map[string]string{
		"ID;Name;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Abgabe;Bewertet\n" +
			"Teilnehmer/in51;Z;Abgegeben;1;;12,50;Ja;-;-\n" +
			"Teilnehmer/in52;M;Abgegeben;1;3,00;12,50;Ja;-;-\n": `Teilnehmer/in51,Z,Abgegeben,1,"11,75","12,50",Ja,-,-`,
		"ID,ステータス,評点,最大評点,変更可能,提出,評定\n" +
			"参加者51,提出済み,,100,Yes,46391,-\n" +
			"参加者52,提出済み,3,100,Yes,46391,-\n": "参加者51,提出済み,94,100,Yes,46391,-",
	} {
		assert.Equal(t, want, strings.Split(sheetFrom(t, export, "", "51"), "\n")[1])
	}
}

func TestWhatIsUnclearIsRefused(t *testing.T) {
	oneColumn := strings.Replace(canvasExport, "Lab (6)", "Lab", 1)
	for cause, export := range map[string]string{
		"--column, by its title or number:\n  Lab (6)\n  Retry (7)": canvasExport,

		"give the assignment its points": strings.Replace(oneColumn, "20.00", "0.00", 1),
		"can be read in two ways":        strings.Replace(oneColumn, "20.00", "1.000", 1),
		"1.1E+3, not a whole number":     strings.Replace(oneColumn, "1101", "1.1E+3", 1),
		"two rows with different marks":  strings.Replace(oneColumn, "1102", "1101", 1),
		"Points Possible":                "Student,ID,Section,Retry (7)\nZ,1,A,\n",
		"not on a scale":                 strings.ReplaceAll(moodleSheet, "20.00", "Poor Good"),
		"not UTF-8":                      strings.ReplaceAll(moodleSheet, "é", "\xe9"),
		"save it as CSV":                 "PK\x03\x04",
		"neither Canvas's":               "name,mark\nZ,3\n",
	} {
		_, err := parse(strings.NewReader(export), "")
		assert.ErrorContains(t, err, cause)
	}
}

func TestAMarkNeverPassesTheMaximum(t *testing.T) {
	book := &Book{Maximum: 0.999, decimal: "."}
	assert.Equal(t, "0.999", book.Scale(100, 100))
	assert.Equal(t, "0.999", book.Scale(999, 1000))
	assert.Equal(t, "0", book.Scale(0, 100))
}
