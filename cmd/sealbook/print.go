package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"sealbook/client"
	"sealbook/internal/progress"
)

// printJSON writes v to stdout as one line.
func printJSON(v any) error { return writeJSON(os.Stdout, v) }

func writeJSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// row is one labelled line of a report.
func row(label, format string, args ...any) string {
	return fmt.Sprintf("  %-9s %s\n", label, fmt.Sprintf(format, args...))
}

func list(items []string) string {
	if len(items) == 0 {
		return "nothing"
	}
	return strings.Join(items, ", ")
}

func listParties(parties []client.Party) string {
	names := make([]string, len(parties))
	for i, p := range parties {
		names[i] = p.Org + "=" + p.Role
	}
	return list(names)
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// plain quotes a text that holds a line break, or anything else that a terminal would act on.
func plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

// oneLine shortens a document's text for a listing.
func oneLine(text string) string {
	const longest = 120
	if utf8.RuneCountInString(text) > longest {
		text = fmt.Sprintf("%.*s…", longest, text)
	}
	return plain(strings.Join(strings.Fields(text), " "))
}

// outputProgress returns a status line for a command that streams its results. It is silent if they go to the terminal too.
func outputProgress() *progress.Line {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return progress.New(io.Discard)
	}
	return progress.New(os.Stderr)
}

// writeValues lists entities in full, one a line.
func writeValues(w io.Writer, values []client.Value) error {
	for _, v := range values {
		path := ""
		if v.Path != "" {
			path = "  (" + plain(v.Path) + ")"
		}
		if _, err := fmt.Fprintf(w, "  record %d  %-16s  %s%s\n", v.Record, plain(v.Type), plain(v.Text), path); err != nil {
			return err
		}
	}
	return nil
}

// report prints a command's result: v with --json, and else the text.
func (a *app) report(v any, format string, args ...any) error {
	if a.json {
		return printJSON(v)
	}
	_, err := fmt.Printf(format, args...)
	return err
}
