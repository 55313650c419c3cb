package embedded

import (
	"context"

	"sealbook/network"
)

// Prepare is the first half of Submit, and returns the second.
func (l *Ledger) Prepare(ctx context.Context, call network.Call) (commit func() error, err error) {
	e, err := l.simulate(ctx, call, nil)
	return func() error {
		_, err := l.commit(ctx, e)
		return err
	}, err
}

// SubmitAndDie commits a call as a process does that is killed before it can overwrite what it purged.
func (l *Ledger) SubmitAndDie(ctx context.Context, call network.Call) error {
	e, err := l.simulate(ctx, call, nil)
	if err != nil {
		return err
	}
	return l.store.transact(true, func(s *snapshot) error {
		block, err := s.nextBlock()
		if err != nil {
			return err
		}
		return s.apply(block, &e.effects)
	})
}
