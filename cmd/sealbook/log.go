package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"sealbook/chaincode"
	"sealbook/client"
	"sealbook/internal/ordered"
	"sealbook/internal/report"
)

func (a *app) logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [FILE.sealed]",
		Short: "List anchors, grants, erasures and policy changes",
		Long: `List the ledger's anchors, grants, revocations, erasures and policy changes, or those of one document,
newest first. Every grant is here. Reads with keys that were released, and refused requests, are not.`,
		Example: "  sealbook log --kind grant invoice.xml.sealed",
		Args:    cobra.MaximumNArgs(1),
	}
	var query client.LogQuery
	cmd.Flags().StringVar(&query.Kind, "kind", "", "only entries of this `KIND`: anchor, grant, revoke, erase or policy")
	cmd.Flags().StringVar(&query.Owner, "owner", "", "only those of the owner `ORG`")
	cmd.Flags().StringVar(&query.Reader, "reader", "", "only the grants to `ORG` or USER@ORG")
	cmd.Flags().IntVar(&query.Limit, "limit", chaincode.DefaultLogPage, "show `N` entries a page")
	cmd.Flags().StringVar(&query.Cursor, "cursor", "", "go on from the `CURSOR` that the page before gave")
	all := cmd.Flags().Bool("all", false, "show every page")
	reportFile := reportFlag(cmd, "write every page to the new `FILE`.html or FILE.csv instead of stdout")
	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, args []string) error {
		for _, name := range args {
			if err := withSealed(name, func(sealed io.ReadSeeker) (err error) {
				query.Document, err = client.Identify(sealed)
				return err
			}); err != nil {
				return err
			}
		}
		if reportFile.name != "" {
			return reportFile.write(c.Identity(), func(w io.Writer, format report.Format, origin report.Origin) error {
				return report.Log(w, format, origin, query, c.WholeLog(ctx, query))
			})
		}
		return withOutput("", func(w io.Writer) error {
			if *all {
				return a.writeLog(w, c.WholeLog(ctx, query))
			}
			page, err := c.Log(ctx, query)
			if err != nil {
				return err
			}
			if page.Next != "" {
				fmt.Fprintf(os.Stderr, "There are older entries: add --all, or --cursor %s\n", page.Next)
			}
			return a.writeLog(w, ordered.Values(page.Entries))
		})
	})
	return cmd
}

func (a *app) writeLog(w io.Writer, entries iter.Seq2[client.LogEntry, error]) error {
	for e, err := range entries {
		if err != nil {
			return err
		}
		if a.json {
			err = writeJSON(w, e)
		} else {
			_, err = fmt.Fprintf(w, "%s  block %-4d %-6s  %s  %s\n", timestamp(e.Time), e.Block, e.Kind, plain(e.Actor), describeEntry(e))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func describeEntry(e client.LogEntry) string {
	if e.Kind == chaincode.KindPolicy {
		return plain(report.Describe(e))
	}
	return e.Document.String() + ": " + plain(report.Describe(e))
}

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke GRANT",
		Short: "End a grant that the log lists",
		Long: `End a grant on one of your organisation's documents, so that it releases no more keys. Keys that it has
released stay known. The reader can ask for a new grant; to refuse that, change the policy.`,
		Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c *client.Client, args []string) error {
			if err := c.Revoke(ctx, args[0]); err != nil {
				return err
			}
			return a.report(map[string]string{"revoked": args[0]}, "revoked grant %s\n", args[0])
		}),
	}
}
