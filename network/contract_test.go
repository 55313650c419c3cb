package network

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"sealbook/chaincode"
)

// A flakyLedger fails its first calls.
type flakyLedger struct {
	Ledger
	fault    error
	failures int
	calls    []Call
}

func (l *flakyLedger) Submit(_ context.Context, call Call) ([]byte, Commit, error) {
	if l.calls = append(l.calls, call); len(l.calls) <= l.failures {
		return nil, Commit{}, fmt.Errorf("call %d: %w", len(l.calls), l.fault)
	}
	return nil, Commit{TxID: "committed"}, nil
}

func TestRetriesAreBounded(t *testing.T) {
	const always = 1 << 30
	for _, test := range []struct {
		fault    error
		failures int
		succeeds bool
		patience time.Duration
	}{
		{ErrConflict, 20, true, 0},
		{chaincode.ErrNotFound, 5, true, 0},
		{ErrConflict, always, false, conflictPatience},
		{chaincode.ErrNotFound, always, false, commitLag},
		{ErrUnreachable, 1, false, 0},
		{chaincode.ErrDenied, 1, false, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			ledger, start := &flakyLedger{fault: test.fault, failures: test.failures}, time.Now()
			err := NewContract(ledger, "org1").Deposit(t.Context(), []Deposit{{}})
			if test.succeeds {
				assert.NoError(t, err)
			} else {
				assert.ErrorIs(t, err, test.fault)
				assert.WithinDuration(t, start.Add(test.patience), time.Now(), 2*longestPause)
			}
			for _, call := range ledger.calls {
				assert.True(t, call.Org == "org1" && !call.Majority, "a deposit goes to its owner alone")
			}
		})
	}
}
