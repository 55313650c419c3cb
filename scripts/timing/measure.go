package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A face starts one of the three interfaces. It does so anew for each timing,
// so that none finds the cell values of the one before in the detector's cache.
type face func(*bench, context.Context) (c calls, stop func(), err error)

var faces = []face{(*bench).sdk, (*bench).commandLine, (*bench).service}

// calls holds a call for each feature. It reads a file and writes to another
// or to nowhere, as a user's call would.
type calls map[string]func(ctx context.Context, document, sealed string) error

// features is in the order of use: submit makes the sealed file that erase ends.
var features = []string{"detect", "redact", "submit", "open", "verify", "prove", "find", "log", "erase"}

// What prove discloses, and what find looks for.
const provedType, soughtName = "MONEY", "Oliver Hartley"

// measure returns each feature's median time on each face. The faces take
// turns, so that a slow spell of the machine falls on all of them.
func (b *bench) measure(ctx context.Context, document string) (map[string][]time.Duration, error) {
	sealed := filepath.Join(b.dir, filepath.Base(document)+".sealed")
	samples := map[string][][]time.Duration{}
	for _, feature := range features {
		samples[feature] = make([][]time.Duration, len(faces))
	}
	for range b.runs {
		for i, f := range faces {
			for _, feature := range features {
				took, err := b.once(ctx, f, feature, document, sealed)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", feature, err)
				}
				samples[feature][i] = append(samples[feature][i], took)
			}
			if err := os.Remove(sealed); err != nil {
				return nil, err
			}
		}
	}
	medians := map[string][]time.Duration{}
	for feature, byFace := range samples {
		for _, times := range byFace {
			slices.Sort(times)
			medians[feature] = append(medians[feature], times[b.runs/2])
		}
	}
	return medians, nil
}

func (b *bench) once(ctx context.Context, start face, feature, document, sealed string) (time.Duration, error) {
	c, stop, err := start(b, ctx)
	if err != nil {
		return 0, err
	}
	defer stop()
	// A program or a service is connected already when a call comes.
	if err := c["log"](ctx, document, document); err != nil {
		return 0, err
	}
	began := time.Now()
	err = c[feature](ctx, document, sealed)
	return time.Since(began), err
}
