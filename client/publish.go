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

// probeDestination tries a file beside the destination. Its name is the job's,
// so that the next run removes one that a killed run left.
func (j *job) probeDestination() error {
	if _, err := os.Lstat(j.dest); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	probe := filepath.Join(filepath.Dir(j.dest), durable.TempPrefix+filepath.Base(j.base))
	if err := os.WriteFile(probe, nil, 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", j.dest, errors.Unwrap(err))
	}
	return os.Remove(probe)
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
	if os.Link(f.Name(), j.dest) == nil {
		return durable.SyncDir(filepath.Dir(j.dest))
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return durable.CreateFile(j.dest, func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}
