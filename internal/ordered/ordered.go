// Package ordered runs the steps of a stream in parallel without reordering it.
package ordered

import (
	"context"
	"iter"
	"sync"
)

// Map yields f of each item, in order, with at most width calls under way or
// waiting to be consumed. It stops after the first error, its own or the
// source's. The source runs on another goroutine; it and every call have
// returned by the time the loop ends.
func Map[In, Out any](ctx context.Context, width int, items iter.Seq2[In, error], f func(context.Context, In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		// The consumer holds one more result than the queue does.
		queue := make(chan chan result, max(width-1, 0))
		running.Go(func() {
			defer close(queue)
			for item, err := range items {
				done := make(chan result, 1)
				select {
				case queue <- done:
				case <-ctx.Done():
					return
				}
				if err != nil {
					done <- result{err: err}
					return
				}
				running.Go(func() {
					value, err := f(ctx, item)
					done <- result{value, err}
				})
			}
		})

		for done := range queue {
			r := <-done
			if ctx.Err() != nil {
				break
			}
			if !yield(r.value, r.err) || r.err != nil {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(*new(Out), err)
		}
	}
}

// Values is a source that yields a slice's elements.
func Values[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
