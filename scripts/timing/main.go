// Command timing times each feature through the SDK, the command line and the
// HTTP service, on the files that it is given, and prints a Markdown table.
//
//	go run ./scripts/timing [-sealbook PROGRAM] [-home DIR] [-runs N] FILE...
//
// It works in a temporary home, unless -home names one, such as a home that is
// on Fabric. Each file needs an amount of money, for the proof.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"sealbook/scripts/internal/study"
)

// A face starts one of the three interfaces. It does so anew for each timing,
// so that none finds the cell values of the one before in the detector's cache.
type face func(ctx context.Context, program, home string) (c calls, stop func(), err error)

var faces = []face{sdk, commandLine, service}

// calls holds a call for each feature. It reads a file and writes to another
// or to nowhere, as a user's call would.
type calls map[string]func(ctx context.Context, document, sealed string) error

// features is in the order of use: submit makes the sealed file that erase ends.
var features = []string{"detect", "submit", "open", "verify", "prove", "log", "erase"}

func main() {
	program := flag.String("sealbook", "sealbook", "the `program` to time")
	home := flag.String("home", "", "the home `folder` to work in")
	runs := flag.Int("runs", 3, "take the median of this many `runs`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *program, *home, *runs, flag.Args())
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, program, home string, runs int, documents []string) error {
	dir, err := os.MkdirTemp("", "sealbook-timing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if home == "" {
		home = filepath.Join(dir, "home")
	}

	rows := [][]any{{"input", "feature", "SDK, ms", "CLI, ms", "HTTP, ms", "CLI ÷ SDK", "HTTP ÷ SDK"}}
	for _, document := range documents {
		times, err := measure(ctx, program, home, document, filepath.Join(dir, filepath.Base(document)+".sealed"), runs)
		if err != nil {
			return fmt.Errorf("%s: %w", document, err)
		}
		for _, feature := range features {
			t := times[feature]
			rows = append(rows, []any{filepath.Base(document), feature,
				milliseconds(t[0]), milliseconds(t[1]), milliseconds(t[2]), ratio(t[1], t[0]), ratio(t[2], t[0])})
		}
	}
	fmt.Print(study.Table(rows))
	return nil
}

// measure returns each feature's median time on each face. The faces take
// turns, so that a slow spell of the machine falls on all of them.
func measure(ctx context.Context, program, home, document, sealed string, runs int) (map[string][]time.Duration, error) {
	once := func(start face, feature string) (time.Duration, error) {
		c, stop, err := start(ctx, program, home)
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

	samples := map[string][][]time.Duration{}
	for _, feature := range features {
		samples[feature] = make([][]time.Duration, len(faces))
	}
	for range runs {
		for i, f := range faces {
			for _, feature := range features {
				took, err := once(f, feature)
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
			medians[feature] = append(medians[feature], times[runs/2])
		}
	}
	return medians, nil
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return fmt.Sprint(d.Milliseconds())
}

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.2f", a.Seconds()/b.Seconds()) }
