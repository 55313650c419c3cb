package ner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"sealbook/internal/nn"
	"sealbook/internal/tensorfile"
)

const (
	checkpointFormat   = "sealbook-ner-checkpoint"
	checkpointInterval = 30 * time.Second
)

// checkpointHeader is what a checkpoint holds beside weights.
type checkpointHeader struct {
	// Run identifies the data and the settings, which a resumed run must share.
	Run    string `json:"run"`
	Report Report `json:"report"`
	Steps  int    `json:"steps"`
}

// state lists all that a step changes.
func (tr *trainer) state() []*nn.Param {
	return slices.Concat(tr.params, tr.best, tr.optimizer.State())
}

// identify hashes the model's shape and encoder, the options, and the first epoch's data.
func (tr *trainer) identify() (string, error) {
	m, hash := tr.model, sha256.New()
	parts := []any{m.Config, m.types, m.vocabulary, tr.Options, tr.Examples(0), tr.Dev}
	if e := m.encoder; e != nil {
		parts = append(parts, e.Config(), e.Frozen(), e.Params()[0].Row(0))
	}
	err := json.NewEncoder(hash).Encode(parts)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (tr *trainer) checkpointIfDue(ctx context.Context) error {
	if tr.Checkpoint == "" || ctx.Err() == nil && time.Since(tr.saved) < checkpointInterval {
		return nil
	}
	var f tensorfile.File
	putParams(&f, tr.state())
	err := writeFile(tr.Checkpoint, &f, checkpointFormat, checkpointHeader{tr.run, tr.report, tr.optimizer.Steps})
	tr.saved = time.Now()
	return err
}

// resume continues from the checkpoint, if there is one.
func (tr *trainer) resume() (err error) {
	if tr.Checkpoint == "" {
		return nil
	}
	if tr.run, err = tr.identify(); err != nil {
		return err
	}
	data, err := os.ReadFile(tr.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := tr.restore(data); err != nil {
		return fmt.Errorf("%s: %w; remove it to start again", tr.Checkpoint, err)
	}
	return nil
}

func (tr *trainer) restore(data []byte) error {
	var header checkpointHeader
	f, err := parseFile(data, checkpointFormat, &header, true)
	if err != nil {
		return err
	}
	if header.Run != tr.run {
		return errors.New("the checkpoint is of a run with other data or settings")
	}
	for _, p := range tr.state() {
		stored, err := tensorfile.Get[float32](f, p.Name, p.Rows, p.Cols)
		if err != nil {
			return err
		}
		copy(p.Data, stored)
		p.Changed()
	}
	tr.report, tr.optimizer.Steps = header.Report, header.Steps
	return nil
}

func (tr *trainer) removeCheckpoint() error {
	if err := os.Remove(tr.Checkpoint); tr.Checkpoint != "" && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
