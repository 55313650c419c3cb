package ordered

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestMapKeepsOrderAndWidth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running, most atomic.Int32
		slow := func(_ context.Context, n int) (int, error) {
			running.Add(1)
			time.Sleep(time.Duration(n) * time.Second)
			most.Store(max(most.Load(), running.Add(-1)+1))
			return -n, nil
		}
		var got []int
		for n, err := range Map(t.Context(), 3, Values([]int{9, 1, 5, 7, 2, 30}), slow) {
			assert.NoError(t, err)
			got = append(got, n)
		}
		assert.Equal(t, []int{-9, -1, -5, -7, -2, -30}, got)
		assert.EqualValues(t, 3, most.Load())
	})
}

func TestMapStopsAtTheFirstError(t *testing.T) {
	broken := errors.New("broken")
	step := func(_ context.Context, n int) (int, error) {
		if n == 2 {
			return 0, broken
		}
		return n, nil
	}
	var errs []error
	for _, err := range Map(t.Context(), 2, Map(t.Context(), 2, Values([]int{1, 2, 3, 4, 5}), step), step) {
		errs = append(errs, err)
	}
	assert.Equal(t, []error{nil, broken}, errs)
}

func TestCancellationIsNeverTakenForTheEnd(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, err := range Map(ctx, 2, Values(make([]int, 100)), func(context.Context, int) (int, error) { return 0, nil }) {
		cancel()
		last = err
	}
	assert.ErrorIs(t, last, context.Canceled)
}
