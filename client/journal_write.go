package client

import (
	"bufio"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"golang.org/x/sync/errgroup"

	"sealbook/chaincode"
	"sealbook/internal/durable"
	"sealbook/internal/seal"
	"sealbook/network"
)

// A journalBatch is all that the ledger gets of a batch.
type journalBatch struct {
	Index int
	seal.Summary
	Hashes, Wrapped []byte
}

// A jobWriter writes a job's files as the batches are sealed.
type jobWriter struct {
	job             *job
	keyring         *chaincode.Keyring
	sealed, batches *os.File
	encoder         *gob.Encoder
	submission      Submission
	last            network.Deposit
	// flushing writes the sealed file to disk while sealing goes on, which leaves little for commit to wait for.
	flushing errgroup.Group
}

// begin starts the job afresh. It first makes sure that the destination can be
// written, because an anchor cannot be taken back.
func (j *job) begin(header *seal.Header, keyring *chaincode.Keyring) (*jobWriter, error) {
	if err := j.probeDestination(); err != nil {
		return nil, err
	}
	// An old sealed file may be a link to a published one, so it is never truncated.
	j.discard()
	w := &jobWriter{job: j, keyring: keyring, submission: Submission{
		Document: documentOf(header), Format: header.Format, Model: header.Model, Types: map[string]int{},
	}}
	w.flushing.SetLimit(1)
	var err error
	if w.sealed, err = createPrivate(j.base + sealedSuffix); err != nil {
		return nil, err
	}
	if w.batches, err = createPrivate(j.base + batchesSuffix); err == nil {
		err = seal.WriteHeader(w.sealed, header)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	w.encoder = gob.NewEncoder(w.batches)
	return w, nil
}

func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (w *jobWriter) add(b sealedBatch) error {
	s := &w.submission
	id := chaincode.BatchID{Document: s.Document, Index: s.Batches}
	wrapped, err := w.keyring.Wrap(id, b.seeds)
	if err != nil {
		return err
	}
	w.last = network.Deposit{Batch: id, Wrapped: wrapped}
	if err := w.encoder.Encode(journalBatch{s.Batches, b.Summary(), b.Hashes(), wrapped}); err != nil {
		return err
	}
	if s.Batches > 0 {
		w.flushing.TryGo(w.sealed.Sync)
	}
	s.Batches++
	for entityType, n := range b.counts {
		s.Types[entityType] += n
		s.Entities += n
	}
	return seal.WriteBatch(w.sealed, b.Batch)
}

// commit makes the job durable. From here on it is finished, never redone.
func (w *jobWriter) commit(m manifest) (err error) {
	m.Version, m.Submission = manifestVersion, w.submission
	if m.SealedSize, err = w.sealed.Seek(0, io.SeekCurrent); err != nil {
		return err
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	var syncs errgroup.Group
	syncs.Go(w.flushing.Wait)
	syncs.Go(w.sealed.Sync)
	syncs.Go(w.batches.Sync)
	if err := syncs.Wait(); err != nil {
		return err
	}
	path := w.job.base + manifestSuffix
	if err := durable.WriteFile(path, data); err != nil {
		_ = os.Remove(path) // it may be in place, though not known to be on disk
		return err
	}
	w.job.pending = &m
	return nil
}

// close reports nothing: what commit has not synced is waste.
func (w *jobWriter) close() {
	_ = w.flushing.Wait()
	_ = w.sealed.Close()
	_ = w.batches.Close()
}

// batches yields what [jobWriter.add] journalled.
func (j *job) batches() iter.Seq2[journalBatch, error] {
	return func(yield func(journalBatch, error) bool) {
		f, err := os.Open(j.base + batchesSuffix)
		if err != nil {
			yield(journalBatch{}, err)
			return
		}
		defer f.Close()
		decoder := gob.NewDecoder(bufio.NewReader(f))
		for range j.pending.Submission.Batches {
			var b journalBatch
			if err := decoder.Decode(&b); err != nil {
				yield(b, errors.Join(fmt.Errorf("the journal entry %s is damaged", f.Name()), err))
				return
			}
			if !yield(b, nil) {
				return
			}
		}
	}
}
