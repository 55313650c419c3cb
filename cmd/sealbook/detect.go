package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/document"
	"sealbook/internal/jsonappend"
	"sealbook/internal/progress"
	"sealbook/internal/report"
	"sealbook/model"
)

const outputBuffer = 64 << 10

func (a *app) detectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "detect FILE|FOLDER...",
		Short: "List the sensitive entities in documents",
		Long: `List the sensitive entities in documents. "-" reads stdin.

With --json, each record is one line. A text, JSON or XML file is one record; a table row, a line of
JSON Lines or an EDI message is one each. "start" and "end" count code points in the field that "path" names.`,
		Example: "  sealbook detect invoice.xml\n  sealbook detect --json --text-field body mails.jsonl",
		Args:    cobra.MinimumNArgs(1),
	}
	opts := documentFlags(cmd)
	cmd.Flags().StringVar(&opts.TextField, "text-field", "", "read only the field `NAME` of each record, as plain text")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		inputs, err := expand(args, isDocument)
		if err != nil {
			return err
		}
		collectEarly()
		detector, err := a.detector()
		if err != nil {
			return err
		}
		p := &detectPrinter{out: bufio.NewWriterSize(os.Stdout, outputBuffer), json: a.json, status: outputProgress()}
		for _, in := range inputs {
			err := withDocument(in.path, *opts, func(r *document.Reader) error {
				for s, err := range detector.Scan(cmd.Context(), r) {
					if err != nil {
						return err
					}
					if err := p.print(in.path, s); err != nil {
						return err
					}
				}
				return nil
			})
			if err != nil {
				return errors.Join(err, p.flush())
			}
		}
		if !a.json {
			fmt.Fprintf(p.out, "%s in %s\n", report.Count(p.entities, "entity", "entities"), report.Count(p.records, "record", "records"))
		}
		return p.flush()
	}
	return cmd
}

// collectEarly lowers the peak of memory. Most of the heap is the network's
// buffers, which hold no pointers, so collecting more often costs little.
func collectEarly() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

type detectPrinter struct {
	out               *bufio.Writer
	json              bool
	status            *progress.Line
	flushed           time.Time
	records, entities int
}

func (p *detectPrinter) print(source string, s model.Scanned) error {
	// Record 0 is a table's title and header, which is no row.
	if s.Record.Number == 0 && len(s.Entities) == 0 {
		return nil
	}
	p.entities += len(s.Entities)
	p.records += min(s.Record.Number, 1)
	// The buffer keeps a write's error for the next flush.
	if p.json {
		p.printJSON(source, s)
	} else {
		p.printText(source, s)
	}
	if time.Since(p.flushed) < 50*time.Millisecond {
		return nil
	}
	p.flushed = time.Now()
	p.status.Printf("%d records, %d entities", p.records, p.entities)
	return p.out.Flush()
}

func (p *detectPrinter) flush() error {
	p.status.Clear()
	return p.out.Flush()
}

func (p *detectPrinter) printText(source string, s model.Scanned) {
	if len(s.Entities) > 0 {
		fmt.Fprintf(p.out, "%s, record %d\n", plain(source), s.Record.Number)
	}
	for _, e := range s.Entities {
		fmt.Fprintf(p.out, "  %-16s  %s", e.Type, oneLine(e.Text))
		if e.Path != "" {
			fmt.Fprintf(p.out, "  (%s)", oneLine(e.Path))
		}
		fmt.Fprintln(p.out)
	}
}

// printJSON writes a record entity by entity, since one long text can hold millions.
func (p *detectPrinter) printJSON(source string, s model.Scanned) {
	b := jsonappend.Text(p.out.AvailableBuffer(), `{"source":`, source)
	b = append(jsonappend.Int(b, `,"record":`, s.Record.Number), `,"entities":[`...)
	for i, e := range model.InCodePoints(s.Record.Fields, s.Entities) {
		if i > 0 {
			p.out.Write(append(b, ','))
			b = p.out.AvailableBuffer()
		}
		b = append(jsonappend.Entity(b, e), '}')
	}
	p.out.Write(append(b, "]}\n"...))
}
