package modelfile

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"sealbook/internal/nn"
	"sealbook/internal/tensorfile"
)

const (
	checkpointFormat   = "sealbook-ner-checkpoint"
	checkpointInterval = 30 * time.Second
)

// A Checkpoint keeps a run of training in a file, so that it can go on after an
// interruption. P is the run's account of how far it has come. A nil one keeps nothing.
type Checkpoint[P any] struct {
	path string
	// weights and optimizer are all else that a step changes.
	weights   []*nn.Param
	optimizer *nn.Optimizer
	run       string
	saved     time.Time
}

type checkpointHeader[P any] struct {
	Run      string `json:"run"`
	Progress P      `json:"report"`
	Steps    int    `json:"steps"`
}

// Resume returns the checkpoint at path. If there is a file, it first sets the
// weights, the optimizer and progress from that. run is the data and the
// settings, which a resumed run must share.
func Resume[P any](path string, run any, weights []*nn.Param, optimizer *nn.Optimizer, progress *P) (*Checkpoint[P], error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(run); err != nil {
		return nil, err
	}
	c := &Checkpoint[P]{path, append(optimizer.State(), weights...), optimizer, fmt.Sprintf("%x", hash.Sum(nil)), time.Now()}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	if *progress, err = c.restore(data); err != nil {
		return nil, fmt.Errorf("%s: %w; remove it to start again", path, err)
	}
	return c, nil
}

func (c *Checkpoint[P]) restore(data []byte) (progress P, err error) {
	var header checkpointHeader[P]
	f, err := Parse(data, checkpointFormat, &header, true)
	if err != nil {
		return progress, err
	}
	if header.Run != c.run {
		return progress, errors.New("the checkpoint is of a run with other data or settings")
	}
	for _, p := range c.weights {
		stored, err := tensorfile.Get[float32](f, p.Name, p.Rows, p.Cols)
		if err != nil {
			return progress, err
		}
		copy(p.Data, stored)
		p.Changed()
	}
	c.optimizer.Steps = header.Steps
	return header.Progress, nil
}

// SaveIfDue writes the file every half minute, and once ctx has ended. It returns that end too.
func (c *Checkpoint[P]) SaveIfDue(ctx context.Context, progress P) error {
	ended := ctx.Err()
	if c == nil || ended == nil && time.Since(c.saved) < checkpointInterval {
		return ended
	}
	var f tensorfile.File
	PutParams(&f, c.weights)
	err := Write(c.path, &f, checkpointFormat, checkpointHeader[P]{c.run, progress, c.optimizer.Steps})
	c.saved = time.Now()
	return errors.Join(ended, err)
}

// Remove ends a finished run's checkpoint.
func (c *Checkpoint[P]) Remove() error {
	if c == nil {
		return nil
	}
	if err := os.Remove(c.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
