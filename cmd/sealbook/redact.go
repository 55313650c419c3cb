package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"sealbook/internal/document"
	"sealbook/model"
)

func (a *app) redactCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "redact FILE",
		Short: "Print a document with placeholders for its entities",
		Long: `Print a document in its own format, with a placeholder for each entity. Equal values within a record
get the same placeholder. A PDF comes out as text. An entity that the detector misses stays in the output.`,
		Example: "  sealbook redact orders.csv > orders.redacted.csv",
		Args:    cobra.ExactArgs(1),
	}
	opts := documentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		collectEarly()
		detector, err := a.detector()
		if err != nil {
			return err
		}
		return withDocument(args[0], *opts, func(r *document.Reader) error { return redact(cmd.Context(), detector, r) })
	}
	return cmd
}

func redact(ctx context.Context, detector *model.Detector, r *document.Reader) error {
	status := outputProgress()
	defer status.Clear()
	return detector.Redact(ctx, r, os.Stdout, func(record int) { status.Printf("redacted %d records", record) })
}
