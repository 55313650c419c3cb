package client

import (
	"slices"

	"sealbook/internal/seal"
)

// splitPreamble makes a record of its own of the first n bytes of the first
// record. Sealed as record 0, they outlive that record's erasure.
func splitPreamble(contents []seal.Content, n int) []seal.Content {
	first := contents[0]
	inside := 0
	for i := range first.Values {
		if v := &first.Values[i]; v.Start < n {
			inside++
		} else {
			v.Start, v.End = v.Start-n, v.End-n
		}
	}
	return slices.Replace(contents, 0, 1,
		seal.Content{Raw: first.Raw[:n], Values: first.Values[:inside]},
		seal.Content{Raw: first.Raw[n:], Values: first.Values[inside:]})
}
