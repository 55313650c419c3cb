package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/internal/report"
)

// A verifier checks one sealed file or proof.
type verifier func(context.Context, io.ReadSeeker) (*client.Report, error)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE.sealed|FILE.proof|FOLDER...",
		Short: "Check sealed files and proofs against what was anchored",
		Long: `Check that sealed files and proofs are what their owners anchored, and show a proof's values. Of a
folder, every .sealed and .proof file is checked. Any member may verify; it needs no key and is not logged.`,
		Example: "  sealbook verify inbox\n  sealbook verify --trust trust.json invoice.proof",
		Args:    cobra.MinimumNArgs(1),
	}
	trust := cmd.Flags().String("trust", "", "check offline, against the trust `FILE` and with no home")
	original := cmd.Flags().String("original", "", "also compare with the original `FILE`, which needs leave to open all of it")
	reportFile := reportFlag(cmd, "also write the verdicts to the new `FILE`.html or FILE.csv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		inputs, err := expand(args, isSealedOrProof)
		switch {
		case err != nil:
			return err
		case *original != "" && (len(inputs) > 1 || *trust != ""):
			return usagef("--original takes one sealed file, and needs the ledger for its keys, so it cannot go with --trust")
		case *trust != "":
			verify, err := offlineVerifier(*trust)
			if err != nil {
				return err
			}
			return a.verifyAll(cmd.Context(), inputs, verify, reportFile, "")
		}
		return a.connected(func(ctx context.Context, c *client.Client, _ []string) error {
			return a.verifyAll(ctx, inputs, ledgerVerifier(c, *original), reportFile, c.Identity())
		})(cmd, args)
	}
	return cmd
}

func offlineVerifier(trustFile string) (verifier, error) {
	data, err := os.ReadFile(trustFile)
	if err != nil {
		return nil, err
	}
	trust, err := client.ParseTrust(data)
	return func(ctx context.Context, file io.ReadSeeker) (*client.Report, error) {
		return client.VerifyOffline(ctx, trust, file)
	}, inFile(trustFile, err)
}

func ledgerVerifier(c *client.Client, original string) verifier {
	return func(ctx context.Context, file io.ReadSeeker) (*client.Report, error) {
		if original == "" {
			return c.Verify(ctx, file)
		}
		f, err := openInput(original)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return c.VerifyOriginal(ctx, file, f)
	}
}

func (a *app) verifyAll(ctx context.Context, inputs []input, verify verifier, reportFile *reportFile, by string) error {
	check := func(ctx context.Context, in input) (r *client.Report, err error) {
		err = withSealed(in.path, func(file io.ReadSeeker) error {
			r, err = verify(ctx, file)
			return err
		})
		return r, err
	}
	var failures []error
	var verdicts []report.Verdict
	err := withOutput("", func(w io.Writer) error {
		for o, err := range each(ctx, inputs, check) {
			if err != nil {
				return err
			}
			if o.err != nil {
				failures = append(failures, o.err)
			}
			if reportFile.name != "" {
				verdicts = append(verdicts, report.Verdict{File: o.path, Report: o.value, Err: o.err})
			}
			if err := a.writeVerdict(w, o); err != nil {
				return err
			}
		}
		if len(inputs) > 1 && !a.json {
			fmt.Fprintf(w, "%d of %d files verified\n", len(inputs)-len(failures), len(inputs))
		}
		return nil
	})
	if err == nil && reportFile.name != "" {
		err = reportFile.write(by, func(w io.Writer, format report.Format, origin report.Origin) error {
			return report.Verdicts(w, format, origin, verdicts)
		})
	}
	return errors.Join(append(failures, err)...)
}

type verdict struct {
	File     string `json:"file"`
	Verified bool   `json:"verified"`
	Error    string `json:"error,omitempty"`
	// FailedRecord is absent where the fault is in no one record.
	FailedRecord *int `json:"failedRecord,omitempty"`
	*client.Report
}

func (a *app) writeVerdict(w io.Writer, o outcome[*client.Report]) error {
	if a.json {
		v := verdict{File: o.path, Verified: o.err == nil, Report: o.value}
		if o.err != nil {
			v.Error = o.err.Error()
		}
		if e, ok := errors.AsType[*client.VerifyError](o.err); ok && e.Record != client.NoRecord {
			v.FailedRecord = &e.Record
		}
		return writeJSON(w, v)
	}
	if o.err != nil {
		return nil // it goes to stderr at the end
	}
	return writeReport(w, o.path, o.value)
}

func writeReport(w io.Writer, name string, r *client.Report) error {
	text := plain(name) + ": verified"
	if r.Offline {
		text += " offline"
	}
	text += "\n" +
		row("document", "%s", r.Document) +
		row("anchored", "by %s at %s", plain(r.Submitter), timestamp(r.Time)) +
		row("endorsed", "by %s", list(r.Endorsers))
	if len(r.Parties) > 0 {
		text += row("parties", "%s", listParties(r.Parties))
	}
	contents := report.Count(r.Entities, "entity", "entities") + " in " + report.Count(r.Records, "record", "records")
	if r.Prover != "" {
		text += row("disclosed", "%s, by %s", contents, plain(r.Prover))
	} else {
		text += row("holds", "%s of %s, found by %s", contents, plain(r.Format), plain(r.Model))
	}
	if len(r.Erased) > 0 {
		text += row("erased", "%s; the hashes still verify", r.Erased)
	}
	if _, err := io.WriteString(w, text); err != nil {
		return err
	}
	return writeValues(w, r.Values)
}
