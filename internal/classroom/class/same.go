package class

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"example.com/retrykata/internal/classroom/likeness"
	"example.com/retrykata/internal/rounds/pack"
)

// markSameCode labels code that is the reference, or that more than one team handed in.
func markSameCode(rows []*row, reference string) {
	published := likeness.Fingerprint([]string{reference})
	byHash := map[string]string{fmt.Sprintf("%x", sha256.Sum256([]byte(reference))): published}
	for _, r := range rows {
		if r.Result != nil && r.record.Fingerprint != "" {
			byHash[r.Result.Submission.Hash] = r.record.Fingerprint
		}
	}
	// A stub has no fingerprint. Nor has a result that was taken up without its code, but its bytes may be known.
	codeOf := func(r *row) string {
		if r.Ran() {
			return cmp.Or(byHash[r.Result.Submission.Hash], r.Result.Submission.Hash)
		}
		return r.record.Fingerprint
	}

	firstTeam := map[string]string{}
	shared := map[string]bool{}
	for _, r := range rows {
		code := codeOf(r)
		if firstTeam[code] == "" {
			firstTeam[code] = r.team
		}
		if firstTeam[code] != r.team {
			shared[code] = true
		}
	}
	delete(shared, "")
	delete(shared, likeness.Fingerprint([]string{pack.ExampleSuite})) // the test round's stub

	labels := map[string]string{published: "reference"}
	for _, r := range rows {
		code := codeOf(r)
		// In the fix round, those who mend the same bugs the same way have the same code.
		if shared[code] && labels[code] == "" && r.Result != nil && r.Result.Fix == nil {
			labels[code] = fmt.Sprint("same-", len(labels))
		}
		r.SameAs = labels[code]
	}
}
