//go:build !linux

package sandbox

// Landlock returns no rules: only Linux has it.
func (j Jail) Landlock() LandlockRules { return LandlockRules{} }
