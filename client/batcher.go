package client

import (
	"context"
	"errors"
	"sync"

	"sealbook/chaincode"
)

const (
	// transactionsInFlight is how many transactions of one kind a client has
	// under way. Whatever arrives beyond that shares the next one.
	transactionsInFlight = 3
	transactionBytes     = 1 << 20
	transactionItems     = 256
)

// A batcher packs the items of concurrent callers into shared transactions. It
// never waits for company: a lone item leaves at once, and items gather only
// while earlier transactions are committing.
type batcher[T any] struct {
	send func(context.Context, []T) error
	size func(T) int
	// A transaction serves several callers, so it lives by this context and not by one of theirs.
	ctx  context.Context
	stop context.CancelFunc

	mu      sync.Mutex
	queue   []waiter[T]
	senders int
}

type waiter[T any] struct {
	ctx  context.Context
	item T
	done chan error
}

func newBatcher[T any](send func(context.Context, []T) error, size func(T) int) *batcher[T] {
	ctx, stop := context.WithCancel(context.Background())
	return &batcher[T]{send: send, size: size, ctx: ctx, stop: stop}
}

// start queues an item. The channel gives the outcome of its transaction, unless ctx ends before that is sent.
func (b *batcher[T]) start(ctx context.Context, item T) <-chan error {
	done := make(chan error, 1)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue = append(b.queue, waiter[T]{ctx, item, done})
	if b.senders < transactionsInFlight {
		b.senders++
		go b.drain()
	}
	return done
}

// await returns once a started item is committed. If ctx ends first, it may yet be.
func await(ctx context.Context, done <-chan error) error {
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *batcher[T]) drain() {
	for group := b.take(); len(group) > 0; group = b.take() {
		b.commit(group)
	}
}

// take returns the next transaction's worth of waiters. A sender that gets none is retired.
func (b *batcher[T]) take() (group []waiter[T]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	size := 0
	for len(b.queue) > 0 && len(group) < transactionItems {
		w := b.queue[0]
		if w.ctx.Err() == nil {
			if size += b.size(w.item); size > transactionBytes && len(group) > 0 {
				break
			}
			group = append(group, w)
		}
		b.queue[0], b.queue = waiter[T]{}, b.queue[1:]
	}
	if len(group) == 0 {
		b.senders--
	}
	return group
}

func (b *batcher[T]) commit(group []waiter[T]) {
	items := make([]T, len(group))
	for i, w := range group {
		items[i] = w.item
	}
	err := b.send(b.ctx, items)
	if len(group) > 1 && blamesOneItem(err) {
		b.commit(group[:len(group)/2])
		b.commit(group[len(group)/2:])
		return
	}
	for _, w := range group {
		w.done <- err
	}
}

// blamesOneItem reports whether the contract refused for a reason that the
// other items of the transaction need not share.
func blamesOneItem(err error) bool {
	for _, kind := range []error{chaincode.ErrInvalid, chaincode.ErrExists, chaincode.ErrNotFound, chaincode.ErrWrappingKey, chaincode.ErrDenied} {
		if errors.Is(err, kind) {
			return true
		}
	}
	return false
}

func (b *batcher[T]) close() { b.stop() }
