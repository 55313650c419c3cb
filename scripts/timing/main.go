// Command timing times each feature through the SDK, the command line and the
// HTTP service, on the files that it is given, and prints a Markdown table.
//
//	go run ./scripts/timing [--sealbook PROGRAM] [--fabric] [--records N,...] [--runs N] FILE...
//
// It works in a temporary home. The first file is timed at each size of the
// ledger, and the others after that. Each needs an amount of money, for the proof.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"sealbook/scripts/internal/study"
)

// A bench is the settings of a run, and its temporary folder.
type bench struct {
	program string
	fabric  bool
	sizes   []int
	runs    int
	dir     string
}

func (b *bench) home() string { return filepath.Join(b.dir, "home") }

func main() {
	var b bench
	pflag.StringVar(&b.program, "sealbook", "sealbook", "the `program` to time")
	pflag.BoolVar(&b.fabric, "fabric", false, "work on a local Fabric network")
	pflag.IntSliceVar(&b.sizes, "records", []int{100_000, 1_000_000}, "fill the ledger to each of these `sizes`")
	pflag.IntVar(&b.runs, "runs", 3, "take the median of this many `runs`")
	pflag.Parse()
	if pflag.NArg() == 0 || len(b.sizes) == 0 || b.runs < 1 {
		log.Fatal("timing needs a file, a size and a run")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, pflag.Args())
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, documents []string) (err error) {
	if b.dir, err = os.MkdirTemp("", "sealbook-timing-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.fabric {
		defer func() { err = errors.Join(err, b.command(context.WithoutCancel(ctx), "network", "down").Run()) }()
		if err := b.command(ctx, "network", "up").Run(); err != nil {
			return err
		}
	}

	rows := [][]any{{"records on the ledger", "input", "feature", "SDK, ms", "CLI, ms", "HTTP, ms", "CLI ÷ SDK", "HTTP ÷ SDK"}}
	filled := 0
	for i, size := range b.sizes {
		if err := b.fill(ctx, filled, size); err != nil {
			return err
		}
		filled = size
		timed := documents[:1]
		if i == len(b.sizes)-1 {
			timed = documents
		}
		for _, document := range timed {
			times, err := b.measure(ctx, document)
			if err != nil {
				return fmt.Errorf("%s: %w", document, err)
			}
			for _, feature := range features {
				t := times[feature]
				rows = append(rows, []any{size, filepath.Base(document), feature,
					milliseconds(t[0]), milliseconds(t[1]), milliseconds(t[2]), ratio(t[1], t[0]), ratio(t[2], t[0])})
			}
		}
	}
	fmt.Print(study.Table(rows))
	return nil
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return fmt.Sprint(d.Milliseconds())
}

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.2f", a.Seconds()/b.Seconds()) }
