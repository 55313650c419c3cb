// Package wait pauses for no longer than a context lasts.
package wait

import (
	"context"
	"time"
)

// For returns nil after the pause, or the error of ctx if that ends first.
func For(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
