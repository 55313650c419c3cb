package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/internal/progress"
	"sealbook/internal/report"
)

func (a *app) submitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit FILE|FOLDER...",
		Short: "Seal documents and anchor their hashes on the ledger",
		Long: `Find the entities in each document, seal it, anchor its hashes, and write DIR/<file name>.sealed.
Keep that file and send it to the parties by any channel: the ledger holds no copy of it.

If the command is interrupted, run it again. It finishes the work and anchors nothing twice.`,
		Example: "  sealbook submit --out outbox --party haulco=carrier --party firstbank=bank invoice.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	var opts client.SubmitOptions
	out := cmd.Flags().String("out", ".", "write the sealed files to `DIR`")
	parties := cmd.Flags().StringArray("party", nil, "give an organisation a role, as `ORG=ROLE`: buyer, seller, auditor, carrier, bank or one of your policy")
	cmd.Flags().BoolVar(&opts.ShareBody, "share-body", false, "let carriers and banks see the text between the entities")
	reading := documentFlags(cmd)

	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) (err error) {
		if opts.Parties, err = parseParties(*parties); err != nil {
			return err
		}
		inputs, err := expand(args, isDocument)
		if err != nil {
			return err
		}
		if err := distinctNames(inputs); err != nil {
			return err
		}
		status := progress.New(os.Stderr)
		defer status.Clear()
		dest := func(in input) string { return filepath.Join(*out, in.name+sealedSuffix) }
		submit := func(ctx context.Context, in input) (*client.Submission, error) {
			f, err := openInput(in.path)
			if err != nil {
				return nil, err
			}
			defer f.Close()
			opts := opts
			opts.Progress = func(stage string, records int) { status.Printf("%s: %d records %s", oneLine(in.name), records, stage) }
			s, err := c.Submit(ctx, client.Document{Name: in.path, Content: f, Format: reading.Format, Encoding: reading.Encoding}, dest(in), opts)
			return s, inFile(in.path, err)
		}

		var failures []error
		for o, err := range each(ctx, inputs, submit) {
			status.Clear()
			if err == nil && o.err == nil {
				err = a.printSubmission(o.path, dest(o.input), o.value)
			}
			if err != nil {
				return errors.Join(append(failures, err)...)
			}
			failures = append(failures, o.err)
		}
		return errors.Join(failures...)
	})
	return cmd
}

func parseParties(flags []string) ([]client.Party, error) {
	var parties []client.Party
	for _, flag := range flags {
		org, role, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, usagef("--party takes ORG=ROLE, not %q", flag)
		}
		if party := (client.Party{Org: org, Role: strings.ToLower(role)}); !slices.Contains(parties, party) {
			parties = append(parties, party)
		}
	}
	return parties, nil
}

func distinctNames(inputs []input) error {
	seen := map[string]string{}
	for _, in := range inputs {
		if other, taken := seen[in.name]; taken && other != in.path {
			return usagef("%s and %s would both be sealed as %s; submit their common folder, or use another --out for each", other, in.path, in.name+sealedSuffix)
		}
		seen[in.name] = in.path
	}
	return nil
}

func (a *app) printSubmission(source, dest string, s *client.Submission) error {
	result := struct {
		Source string `json:"source"`
		Sealed string `json:"sealed"`
		*client.Submission
	}{source, dest, s}
	return a.report(result, "%s\n%s%s", plain(source), submissionRows(s), row("sealed", "%s", plain(dest)))
}

func submissionRows(s *client.Submission) string {
	var found []string
	for _, entityType := range slices.Sorted(maps.Keys(s.Types)) {
		found = append(found, fmt.Sprint(s.Types[entityType], " ", entityType))
	}
	when := ""
	if s.Repeated {
		when = ", sealed by an earlier run"
	}
	return row("found", "%s", list(found)) +
		row("anchored", "%s and %s as %s%s", report.Count(s.Records, "record", "records"), report.Count(s.Entities, "entity hash", "entity hashes"), s.Document, when)
}
