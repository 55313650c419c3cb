package client

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The journal is a folder of the home. A job in it is named after its
// destination, which is how a repeated call finds it, and has these files.
const (
	journalDir = "journal"

	lockSuffix    = ".lock"
	sealedSuffix  = ".sealed"  // the sealed file, as yet without receipts
	batchesSuffix = ".batches" // what goes to the ledger; the seeds are wrapped
	// The manifest is written last. With it, the job must be finished; without
	// it, nothing is anchored and the other files are waste.
	manifestSuffix = ".json"

	// submittedDir keeps the manifests of finished jobs, by document id.
	submittedDir = "submitted"

	manifestVersion = 1

	lockRetry = 20 * time.Millisecond
)

// A manifest describes a sealed document. It holds none of its text.
type manifest struct {
	Version    int        `json:"version"`
	Submission Submission `json:"submission"`
	Parties    []Party    `json:"parties"`
	ShareBody  bool       `json:"shareBody"`
	// SealedSize is the length of the sealed file before its receipts.
	SealedSize  int64  `json:"sealedSize"`
	Salt        []byte `json:"salt"`
	Fingerprint []byte `json:"fingerprint"`
}

// A job is the right to submit to one destination, held against other
// goroutines and processes.
type job struct {
	home, dest string
	// base is the path of the job's files, less the suffix.
	base string
	lock *flock.Flock
	// pending is set from the time that the job is journalled until it is retired.
	pending *manifest
	// deposited, if set, gives the outcome of a deposit that is under way already.
	deposited <-chan error
}

func (c *Client) openJob(ctx context.Context, dest string) (*job, error) {
	c.swept.Do(c.sweepJournal)
	if err := os.MkdirAll(filepath.Dir(dest), 0o755); err != nil {
		return nil, err
	}
	// However the destination is spelled, it must name the same job.
	dir, err := filepath.Abs(filepath.Dir(dest))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	name := sha256.Sum256([]byte(c.Org() + "\x00" + filepath.Join(dir, filepath.Base(dest))))
	j := &job{home: c.home.Dir(), dest: dest, base: filepath.Join(c.home.Dir(), journalDir, hex.EncodeToString(name[:16]))}
	for _, dir := range []string{journalDir, submittedDir} {
		if err := os.MkdirAll(filepath.Join(j.home, dir), 0o700); err != nil {
			return nil, err
		}
	}
	if err := j.acquire(ctx); err != nil {
		return nil, err
	}
	if j.pending, err = readManifest(j.base + manifestSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, j.lock.Unlock())
	}
	return j, nil
}

// acquire waits for the job's lock. A holder removes the lock's file when it is
// done, so a lock counts only if its file is still the one at that path.
func (j *job) acquire(ctx context.Context) error {
	for {
		j.lock = flock.New(j.base + lockSuffix)
		if _, err := j.lock.TryLockContext(ctx, lockRetry); err != nil {
			return err
		}
		held, err := j.lock.Stat()
		if err != nil {
			return errors.Join(err, j.lock.Unlock())
		}
		if named, err := os.Stat(j.lock.Path()); err == nil && os.SameFile(held, named) {
			return nil
		}
		if err := j.lock.Unlock(); err != nil {
			return err
		}
	}
}

// close gives up the job, and its files unless they are still to be finished.
// Whatever cannot be removed here is replaced by the next job of this name.
func (j *job) close() {
	if j.pending == nil {
		j.discard()
	}
	j.release()
}

func (j *job) release() {
	_ = os.Remove(j.lock.Path())
	_ = j.lock.Unlock()
}

func (j *job) discard() {
	_ = os.Remove(j.base + sealedSuffix)
	_ = os.Remove(j.base + batchesSuffix)
}

// retire marks the job as finished.
func (j *job) retire() error {
	if err := os.Rename(j.base+manifestSuffix, submittedPath(j.home, j.pending.Submission.Document.ID)); err != nil {
		return err
	}
	j.pending = nil
	return nil
}

// retired returns the manifest of the finished job whose sealed file is at the destination.
func (j *job) retired() (*manifest, error) {
	id, err := j.documentAtDestination()
	if err != nil {
		return nil, err
	}
	return readManifest(submittedPath(j.home, id.ID))
}

func submittedPath(home, documentID string) string {
	return filepath.Join(home, submittedDir, filepath.Base(documentID)+manifestSuffix)
}

func readManifest(path string) (*manifest, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := new(manifest)
	if json.Unmarshal(data, m) != nil || m.Version != manifestVersion {
		return nil, fmt.Errorf("the journal entry %s is damaged, or needs a later Sealbook", path)
	}
	return m, nil
}

func (j *job) incomplete(step string, err error) error {
	return &IncompleteError{j.pending.Submission.Document, step, err}
}
