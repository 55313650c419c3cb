package main

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/internal/entity"
)

func (a *app) proveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prove --type TYPE FILE.sealed",
		Short: "Print a proof that discloses some entities and nothing else",
		Long: `Print a proof that the entities of some types are in an anchored document. It shows their values to
whoever holds it, and nothing of the other entities. With the trust file, it can be verified offline.`,
		Example: "  sealbook prove --type MONEY invoice.xml.sealed > invoice.proof",
		Args:    cobra.ExactArgs(1),
	}
	var opts client.ProveOptions
	cmd.Flags().StringSliceVar(&opts.Types, "type", nil, "disclose the entities of this `TYPE`; may be repeated")
	cmd.Flags().IntSliceVar(&opts.Records, "record", nil, "only those of record `N`; may be repeated")
	cmd.Flags().StringVar(&opts.Purpose, "purpose", "", "the `TEXT` to log with the grant, which every member can read")
	cobra.CheckErr(cmd.MarkFlagRequired("type"))
	out := outputFlag(cmd)
	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) error {
		for i, t := range opts.Types {
			if upper := strings.ToUpper(t); slices.Contains(entity.Builtin(), upper) {
				opts.Types[i] = upper
			}
		}
		return withOutput(*out, func(w io.Writer) error {
			return withSealed(args[0], func(sealed io.ReadSeeker) error {
				proof, err := c.Prove(ctx, sealed, opts)
				if err == nil {
					_, err = w.Write(proof)
				}
				return err
			})
		})
	})
	return cmd
}

func (a *app) trustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "trust",
		Short: "Print the trust file for offline checks",
		Long: `Print the ledger's organisations and their root certificates. An offline check is as sound as this
file, so an auditor should get it from a member that they trust, and not along with the proof.`,
		Example: "  sealbook trust > trust.json",
		Args:    cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, c *client.Client, _ []string) error {
			trust, err := c.Trust(ctx)
			if err != nil {
				return err
			}
			return withOutput("", func(w io.Writer) error {
				enc := json.NewEncoder(w)
				enc.SetIndent("", " ")
				return enc.Encode(trust)
			})
		}),
	}
}
