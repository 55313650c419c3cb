package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

// keyLifetime is how long an idempotency key is remembered: over a long weekend, with days to spare.
const keyLifetime = 7 * 24 * time.Hour

// The outbox is the folder of the home where submissions are written. The SDK
// makes a submission to one destination repeatable, so an idempotency key needs
// only to name a file here.
type outbox struct{ dir string }

func outboxIn(home string) outbox { return outbox{filepath.Join(home, "outbox")} }

// destination gives each identity its own keys.
func (o outbox) destination(identity, key string) (string, error) {
	name := fmt.Sprintf("%x.sealed", sha256.Sum256([]byte(identity+"\x00"+key)))
	return filepath.Join(o.dir, name), os.MkdirAll(o.dir, 0o700)
}

func (o outbox) sweepUntil(ctx context.Context, logger *slog.Logger) {
	for hourly := time.Tick(time.Hour); ; {
		if err := o.sweep(ctx, time.Now().Add(-keyLifetime)); err != nil {
			logger.Warn("cannot clear old submissions from the outbox", "cause", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-hourly:
		}
	}
}

// sweep removes the files that were last written before a time.
func (o outbox) sweep(ctx context.Context, before time.Time) error {
	dir, err := os.Open(o.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.Close()
	for ctx.Err() == nil {
		files, err := dir.Readdir(1024)
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		for _, f := range files {
			if f.ModTime().Before(before) {
				if err := os.Remove(filepath.Join(o.dir, f.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
		}
	}
	return nil
}
