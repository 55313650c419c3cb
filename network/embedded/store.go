package embedded

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"sealbook/internal/durable"
)

// ErrDamaged means that the store's files are missing, cut short or corrupt.
// Nothing is written to such a store.
var ErrDamaged = errors.New("the embedded ledger is damaged")

const (
	storeVersion = 1
	indexFile    = "ledger.db"
	valuesFile   = "values.dat"
)

// The buckets of the index, and the keys of its meta bucket.
var (
	metaBucket   = []byte("meta")
	orgsBucket   = []byte("orgs")   // block -> the organisation that joined in it
	stateBucket  = []byte("state")  // collection, 0, key -> record
	eventsBucket = []byte("events") // block -> event
	scrubBucket  = []byte("scrub")  // offset -> length of a value that is still to be overwritten

	versionKey = []byte("version")
	heightKey  = []byte("height") // the number of the last block
	endKey     = []byte("end")    // the committed length of the values file
)

// A store is a bbolt index beside a file of values. bbolt locks its file for as
// long as it is open, so it is opened for each transaction and no process keeps
// the others out.
type store struct {
	dir  string
	turn chan struct{}
}

func newStore(dir string) *store { return &store{dir, make(chan struct{}, 1)} }

// A snapshot is the store within one transaction.
type snapshot struct {
	dir    string
	tx     *bbolt.Tx
	values *os.File
}

// Create makes an empty ledger in dir, unless there is one.
func Create(dir string) error {
	err := durable.CreateDir(dir, func(dir string) error {
		for _, name := range []string{valuesFile, lockFile, gateFile} {
			if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
				return err
			}
		}
		db, err := bbolt.Open(filepath.Join(dir, indexFile), 0o600, nil)
		if err != nil {
			return err
		}
		return errors.Join(db.Update(createBuckets), db.Close())
	})
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func createBuckets(tx *bbolt.Tx) error {
	for _, name := range [][]byte{metaBucket, orgsBucket, stateBucket, eventsBucket, scrubBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(versionKey, number(storeVersion))
}

// Freeze runs work while no process can change the ledger in dir, so that its
// files can be copied. Commits wait meanwhile.
func Freeze(ctx context.Context, dir string, work func() error) error {
	s := newStore(dir)
	return s.locked(ctx, false, func() error {
		if err := s.check(); err != nil {
			return err
		}
		return work()
	})
}

func (s *store) check() error { return s.transact(false, func(*snapshot) error { return nil }) }

// view runs read on a snapshot, beside other readers.
func (s *store) view(ctx context.Context, read func(*snapshot) error) error {
	return s.locked(ctx, false, func() error { return s.transact(false, read) })
}

// update runs write alone and commits it durably, or not at all.
func (s *store) update(ctx context.Context, write func(*snapshot) error) error {
	return s.locked(ctx, true, func() error {
		// Opened for writing, bbolt would start an empty file afresh and read past a short one.
		if err := s.check(); err != nil {
			return err
		}
		unscrubbed := false
		err := s.transact(true, func(snap *snapshot) error {
			err := write(snap)
			unscrubbed = snap.unscrubbed()
			return err
		})
		if err == nil && unscrubbed {
			err = s.transact(true, (*snapshot).scrub)
		}
		if errors.As(err, new(*fs.PathError)) {
			return fmt.Errorf("the embedded ledger cannot be written, and all that it acknowledged is intact: %w", err)
		}
		return err
	})
}

func (s *store) locked(ctx context.Context, exclusive bool, work func() error) error {
	lock, err := s.lock(ctx, exclusive)
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(s.dir, "its folder is missing")
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func (s *store) transact(writable bool, work func(*snapshot) error) (err error) {
	// bbolt trusts its pages: on a corrupt one it panics, or faults in its memory map.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(s.dir, "%s cannot be read (%v)", indexFile, cause)
		}
	}()
	flag := os.O_RDONLY
	if writable {
		flag = os.O_RDWR
	}
	values, err := os.OpenFile(filepath.Join(s.dir, valuesFile), flag, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(s.dir, "%s is missing", valuesFile)
	}
	if err != nil {
		return err
	}
	defer values.Close()
	db, err := s.openIndex(writable)
	if err != nil {
		return err
	}
	defer db.Close()
	run := db.View
	if writable {
		run = db.Update
	}
	var refused error
	err = run(func(tx *bbolt.Tx) error {
		snap := &snapshot{s.dir, tx, values}
		if refused = snap.check(); refused == nil {
			refused = work(snap)
		}
		return refused
	})
	if err != nil && refused == nil && !errors.As(err, new(*fs.PathError)) {
		// bbolt passes on some of the file system's errors as text only.
		return &fs.PathError{Op: "commit", Path: indexFile, Err: err}
	}
	return err
}

func (s *store) openIndex(writable bool) (*bbolt.DB, error) {
	path := filepath.Join(s.dir, indexFile)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, damaged(s.dir, "%s is missing or empty", indexFile)
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{ReadOnly: !writable, Timeout: 10 * time.Second})
	switch {
	case err == nil || errors.As(err, new(*fs.PathError)):
		return db, err
	case errors.Is(err, berrors.ErrTimeout):
		return nil, fmt.Errorf("a program other than Sealbook holds %s open", path)
	case errors.As(err, new(syscall.Errno)):
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return nil, damaged(s.dir, "%s is cut short or corrupt (%v)", indexFile, err)
}

// check finds a file that is shorter than the last commit left it.
func (s *snapshot) check() error {
	index, err := os.Stat(s.tx.DB().Path())
	if err != nil {
		return err
	}
	if index.Size() < s.tx.Size() {
		return damaged(s.dir, "%s is cut short", indexFile)
	}
	if version := s.meta(versionKey); version != storeVersion {
		return fmt.Errorf("the embedded ledger in %s has version %d and needs a newer Sealbook", s.dir, version)
	}
	values, err := s.values.Stat()
	if err == nil && uint64(values.Size()) < s.meta(endKey) {
		return damaged(s.dir, "%s is cut short", valuesFile)
	}
	return err
}

func damaged(dir, format string, args ...any) error {
	return fmt.Errorf("%w: in %s, %s; restore the home from a backup with 'sealbook restore'", ErrDamaged, dir, fmt.Sprintf(format, args...))
}

func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func (s *snapshot) meta(key []byte) uint64 {
	if value := s.tx.Bucket(metaBucket).Get(key); value != nil {
		return binary.BigEndian.Uint64(value)
	}
	return 0
}

func (s *snapshot) setMeta(key []byte, n uint64) error {
	return s.tx.Bucket(metaBucket).Put(key, number(n))
}

// nextBlock starts a block. Each holds one transaction or one new organisation.
func (s *snapshot) nextBlock() (uint64, error) {
	block := s.meta(heightKey) + 1
	return block, s.setMeta(heightKey, block)
}
