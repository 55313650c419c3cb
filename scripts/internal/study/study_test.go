package study

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFinishedRunsAreKept(t *testing.T) {
	path, calls := filepath.Join(t.TempDir(), "results.jsonl"), 0
	for seeds := range uint64(4) {
		r, err := Open(path, "")
		require.NoError(t, err)
		for seed := range seeds {
			require.NoError(t, r.Do("a", seed, func() (Measures, error) {
				calls++
				return Measures{"f1": 90 + 2*float64(seed)}, nil
			}))
		}
		assert.Equal(t, []string{"not run", "90.0", "91.0 ± 1.4", "92.0 ± 2.0"}[seeds], r.Summary("a", "f1").String())
	}
	assert.Equal(t, 3, calls)
}
