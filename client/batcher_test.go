package client

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"sealbook/chaincode"
)

func TestBatcher(t *testing.T) {
	const block, refused = 50 * time.Millisecond, 41
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var committed [][]int
		b := newBatcher(func(_ context.Context, items []int) error {
			if slices.Contains(items, refused) {
				return chaincode.ErrInvalid
			}
			time.Sleep(block)
			mu.Lock()
			defer mu.Unlock()
			committed = append(committed, items)
			return nil
		}, func(int) int { return 1 })
		defer b.close()

		start := time.Now()
		assert.NoError(t, await(t.Context(), b.start(t.Context(), -1)))
		assert.Equal(t, block, time.Since(start), "a lone caller waits for no company")

		committed = nil
		var callers sync.WaitGroup
		for i := range 64 {
			callers.Go(func() { assert.Equal(t, i == refused, await(t.Context(), b.start(t.Context(), i)) != nil, i) })
		}
		callers.Wait()
		assert.Len(t, slices.Concat(committed...), 63)
		assert.LessOrEqual(t, len(committed), 2*transactionsInFlight+6, "six more at most, from halving around the refused item")
	})
}
