package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/internal/report"
)

func (a *app) findCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find TEXT FILE.sealed|FOLDER...",
		Short: "List, or erase, your organisation's records that mention a person",
		Long: `List the records of your organisation's sealed files that mention a text, such as a name. Case and
spacing do not count. Other owners' files and erased records are passed over.

Each file is opened in memory and gets a grant in the log, which does not say what was looked for.
Read the list before you add --erase: namesakes match too, and an erasure cannot be undone.`,
		Example: "  sealbook find 'Oliver Hartley' outbox\n  sealbook find --erase 'Oliver Hartley' outbox",
		Args:    cobra.MinimumNArgs(2),
	}
	erase := cmd.Flags().Bool("erase", false, "erase the records that are found")
	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) error {
		inputs, err := expand(args[1:], isSealed)
		if err != nil {
			return err
		}
		search := func(ctx context.Context, in input) (found []client.Value, err error) {
			err = withSealed(in.path, func(sealed io.ReadSeeker) error {
				found, err = findIn(ctx, c, sealed, args[0], *erase)
				return err
			})
			return found, err
		}
		return withOutput("", func(w io.Writer) error {
			var failures []error
			records := 0
			for o, err := range each(ctx, inputs, search) {
				if err == nil {
					err = a.writeFound(w, o.path, o.value, *erase)
				}
				if err != nil {
					return err
				}
				failures, records = append(failures, o.err), records+len(o.value)
			}
			verb := "found"
			if *erase {
				verb = "erased"
			}
			if !a.json {
				fmt.Fprintf(w, "%s %s; searched %s\n", verb, report.Count(records, "record", "records"), report.Count(len(inputs), "file", "files"))
			}
			return errors.Join(failures...)
		})
	})
	return cmd
}

func findIn(ctx context.Context, c *client.Client, sealed io.ReadSeeker, text string, erase bool) ([]client.Value, error) {
	if id, err := client.Identify(sealed); err != nil || id.Owner != c.Org() {
		return nil, err
	}
	found, err := c.Find(ctx, sealed, text)
	if errors.Is(err, client.ErrErased) {
		return nil, nil
	}
	if err != nil || len(found) == 0 || !erase {
		return found, err
	}
	records := make([]int, len(found))
	for i, v := range found {
		records[i] = v.Record
	}
	if _, err := sealed.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if _, err := c.EraseRecords(ctx, sealed, records); err != nil {
		return nil, err
	}
	return found, nil
}

func (a *app) writeFound(w io.Writer, file string, found []client.Value, erased bool) error {
	if len(found) == 0 {
		return nil
	}
	if a.json {
		return writeJSON(w, struct {
			File    string         `json:"file"`
			Matches []client.Value `json:"matches"`
			Erased  bool           `json:"erased"`
		}{file, found, erased})
	}
	fmt.Fprintln(w, plain(file))
	return writeValues(w, found)
}
