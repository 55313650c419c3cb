package main

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"sealbook/client"
)

func (a *app) eraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase FILE.sealed",
		Short: "Destroy the keys of a document, or of some of its records",
		Long: `Destroy the keys of one of your organisation's documents, for good. What is erased opens for no one,
and its hashes still verify. Keys that were released earlier cannot be recalled.`,
		Example: "  sealbook erase --record 17 customers.csv.sealed",
		Args:    cobra.ExactArgs(1),
	}
	records := cmd.Flags().IntSlice("record", nil, "erase only record `N`, counted from 1 as detect does; may be repeated")
	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) error {
		if slices.Contains(*records, 0) {
			return usagef("records are counted from 1")
		}
		return withSealed(args[0], func(sealed io.ReadSeeker) error {
			if !cmd.Flags().Changed("record") {
				e, err := c.Erase(ctx, sealed)
				if err != nil {
					return err
				}
				return a.report(e, "erased document %s\n", e.Document)
			}
			e, err := c.EraseRecords(ctx, sealed, *records)
			if err != nil {
				return err
			}
			return a.report(e, "erased %s of document %s\n", e.Erased, e.Document)
		})
	})
	return cmd
}
