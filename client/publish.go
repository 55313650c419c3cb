package client

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"sealbook/internal/durable"
	"sealbook/internal/seal"
)

func (j *job) destinationExists() bool {
	_, err := os.Lstat(j.dest)
	return err == nil
}

func (j *job) documentAtDestination() (DocumentID, error) {
	f, err := os.Open(j.dest)
	if err != nil {
		return DocumentID{}, err
	}
	defer f.Close()
	return Identify(f)
}

// published reports whether the pending job's sealed file is at its destination.
func (j *job) published() bool {
	id, err := j.documentAtDestination()
	return err == nil && id == j.pending.Submission.Document
}

// partial is the job's scratch file beside the destination.
func (j *job) partial() string {
	return filepath.Join(filepath.Dir(j.dest), "."+filepath.Base(j.base)+".partial")
}

func (j *job) probeDestination() error {
	if _, err := os.Lstat(j.dest); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := os.WriteFile(j.partial(), nil, 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", j.dest, errors.Unwrap(err))
	}
	return os.Remove(j.partial())
}

// publish completes the sealed file and makes it appear at the destination,
// whole or not at all, and never in place of another file.
func (j *job) publish(receipts [][]byte) error {
	f, err := os.OpenFile(j.base+sealedSuffix, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Truncate(j.pending.SealedSize); err != nil {
		return err
	}
	if _, err := f.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	if err := errors.Join(seal.WriteReceipts(f, receipts), f.Sync()); err != nil {
		return err
	}

	// A link spares the copy, but only works within one file system.
	if os.Link(f.Name(), j.dest) != nil {
		if err := j.copyToDestination(f); err != nil {
			return errors.Join(err, os.RemoveAll(j.partial()))
		}
	}
	return durable.SyncDir(filepath.Dir(j.dest))
}

func (j *job) copyToDestination(sealed *os.File) error {
	if _, err := sealed.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_ = os.Remove(j.partial())
	partial, err := createPrivate(j.partial())
	if err != nil {
		return err
	}
	_, err = io.Copy(partial, sealed)
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if j.destinationExists() {
		return errorf(ErrExists, "%s has appeared meanwhile and was left alone; move it", j.dest)
	}
	return os.Rename(j.partial(), j.dest)
}
