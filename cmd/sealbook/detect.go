package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sealbook/internal/document"
	"sealbook/internal/progress"
	"sealbook/model"
)

const outputBuffer = 64 << 10

func (a *app) detectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "detect FILE...",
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
		detector, err := a.detector()
		if err != nil {
			return err
		}
		p := &detectPrinter{out: bufio.NewWriterSize(os.Stdout, outputBuffer), json: a.json, status: outputProgress()}
		for _, name := range args {
			err := withDocument(name, *opts, func(r *document.Reader) error {
				for s, err := range detector.Scan(cmd.Context(), r) {
					if err != nil {
						return err
					}
					if err := p.print(name, s); err != nil {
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
			fmt.Fprintf(p.out, "%s in %s\n", plural(p.entities, "entity", "entities"), plural(p.records, "record", "records"))
		}
		return p.flush()
	}
	return cmd
}

// outputProgress returns a status line for a command that streams its results. It is silent if they go to the terminal too.
func outputProgress() *progress.Line {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return progress.New(io.Discard)
	}
	return progress.New(os.Stderr)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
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
	if !p.json {
		p.printText(source, s)
	} else if err := p.printJSON(source, s); err != nil {
		return err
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
		fmt.Fprintf(p.out, "%s, record %d\n", source, s.Record.Number)
	}
	for _, e := range s.Entities {
		fmt.Fprintf(p.out, "  %-16s  %s", e.Type, oneLine(e.Text))
		if e.Path != "" {
			fmt.Fprintf(p.out, "  (%s)", oneLine(e.Path))
		}
		fmt.Fprintln(p.out)
	}
}

// oneLine shortens a document's text for a listing, and escapes what a terminal would act on.
func oneLine(text string) string {
	const longest = 120
	if utf8.RuneCountInString(text) > longest {
		text = fmt.Sprintf("%.*s…", longest, text)
	}
	text = strings.Join(strings.Fields(text), " ")
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

type detectedRecord struct {
	Source   string           `json:"source"`
	Record   int              `json:"record"`
	Entities []detectedEntity `json:"entities"`
}

type detectedEntity struct {
	Type  string  `json:"type"`
	Text  string  `json:"text"`
	Start int     `json:"start"`
	End   int     `json:"end"`
	Score float64 `json:"score"`
	Path  string  `json:"path"`
}

func (p *detectPrinter) printJSON(source string, s model.Scanned) error {
	line := detectedRecord{source, s.Record.Number, make([]detectedEntity, len(s.Entities))}
	for i, e := range model.InCodePoints(s.Record.Fields, s.Entities) {
		line.Entities[i] = detectedEntity{e.Type, e.Text, e.Start, e.End, math.Round(float64(e.Score)*1000) / 1000, e.Path}
	}
	return writeJSON(p.out, line)
}
