// Package class grades every student of a roster and keeps the teacher's marks folder.
//
// A run goes like this:
//
//   - It takes the folder's lock, and reads what earlier runs left (folder.go).
//   - Each hand-in is graded (grade.go), unless the store already has a result for its source (store.go).
//   - Each hand-in leaves a record, which replaces that student's earlier one (record.go).
//   - All records, new and old, become rows (rows.go). The course says who is enrolled, so
//     a group's record can give several rows, and an absent student has a row and no record.
//   - Every page and table is written anew from the rows (publish.go), so grading one late
//     hand-in loses nobody. The ledger keeps that from replacing a file of the teacher's (ledger.go).
package class
