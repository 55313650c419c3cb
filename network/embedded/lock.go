package embedded

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockFile = "lock"
	gateFile = "gate"
	// lockPatience is far above any transaction, and above the backup of a large store.
	lockPatience = 5 * time.Minute
)

// lock takes the store's lock, which the system frees if the process dies.
// Everyone passes through a gate to get it, one at a time, so a writer that
// waits there holds back new readers and cannot starve.
func (s *store) lock(ctx context.Context, exclusive bool) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience,
		fmt.Errorf("another process has held the ledger in %s for %s; it may be suspended", s.dir, lockPatience))
	defer cancel()
	// Waiting for a file takes a thread, so goroutines queue here first.
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	gate, err := acquire(ctx, filepath.Join(s.dir, gateFile), true)
	if err != nil {
		return nil, err
	}
	defer gate.Close()
	return acquire(ctx, filepath.Join(s.dir, lockFile), exclusive)
}

func acquire(ctx context.Context, path string, exclusive bool) (*flock.Flock, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	file := flock.New(path)
	try, wait := file.TryRLock, file.RLock
	if exclusive {
		try, wait = file.TryLock, file.Lock
	}
	if ok, err := try(); ok || err != nil {
		return file, err
	}
	done := make(chan error, 1)
	go func() { done <- wait() }()
	select {
	case err := <-done:
		return file, err
	case <-ctx.Done():
		go func() {
			<-done
			file.Close()
		}()
		return nil, context.Cause(ctx)
	}
}
