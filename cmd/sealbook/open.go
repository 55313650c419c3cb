package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sealbook/client"
)

func (a *app) openCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open FILE.sealed",
		Short: "Print what you may see of a sealed document",
		Long: `Verify a sealed file, ask its owner's policy for the keys, and print what they open. The grant is logged.

A reader who may see everything gets the original byte for byte. One who may see the body but not every
type gets the document with stand-ins such as [MONEY]. Without the body, the entities are listed.`,
		Example: "  sealbook open --as admin@haulco --purpose 'plan the delivery' invoice.xml.sealed",
		Args:    cobra.ExactArgs(1),
	}
	var opts client.OpenOptions
	cmd.Flags().StringVar(&opts.Purpose, "purpose", "", "the `TEXT` to log with the grant, which every member can read")
	out := outputFlag(cmd)
	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) error {
		return withOutput(*out, func(w io.Writer) error {
			return withSealed(args[0], func(sealed io.ReadSeeker) error {
				o, err := c.Open(ctx, sealed, opts)
				if err != nil {
					return err
				}
				if err := a.writeOpened(ctx, w, o); err != nil {
					return err
				}
				if len(o.Erased) > 0 {
					fmt.Fprintf(os.Stderr, "sealbook: left out %s, erased by the owner\n", o.Erased)
				}
				return nil
			})
		})
	})
	return cmd
}

type openedRecord struct {
	Record   int            `json:"record"`
	Entities []client.Value `json:"entities"`
	Sealed   int            `json:"sealed"`
	Text     string         `json:"text,omitempty"`
}

func (a *app) writeOpened(ctx context.Context, w io.Writer, o *client.Opening) error {
	if o.HasBody() && !a.json {
		_, err := o.WriteDocument(ctx, w)
		return err
	}
	status := outputProgress()
	defer status.Clear()
	for r, err := range o.Records(ctx) {
		if err != nil {
			return err
		}
		if values := r.Values(); !a.json {
			err = writeValues(w, values)
		} else if r.Number > 0 || len(values) > 0 || o.HasBody() {
			err = writeJSON(w, openedRecord{r.Number, values, r.Sealed(), r.Text()})
		}
		if err != nil {
			return err
		}
		status.Printf("opened %d records", r.Number)
	}
	return nil
}
