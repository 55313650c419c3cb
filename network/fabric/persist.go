package fabric

import (
	"context"
	"errors"
	"time"

	"sealbook/network"
	"sealbook/network/internal/wait"
)

const (
	firstPause   = 25 * time.Millisecond
	longestPause = 500 * time.Millisecond
)

// persist repeats an attempt while something is unreachable, moving on to the
// organisation's next peer each time. Every peer gets its turn, however long
// the ones before it took.
func (l *Ledger) persist(ctx context.Context, patience time.Duration, attempt func(via Endpoint) error) error {
	deadline, pause := time.Now().Add(patience), firstPause
	for tries := 1; ; tries++ {
		via, failOver := l.peers.current()
		err := attempt(via)
		switch {
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case !errors.Is(err, network.ErrUnreachable):
			return err
		}
		failOver()
		if tries%len(l.config.Peers) != 0 {
			continue
		}
		if time.Now().After(deadline) {
			return err
		}
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
		pause = min(2*pause, longestPause)
	}
}
