// Fieldrecall measures how many of the party names, streets, contacts, amounts,
// accounts and tax numbers in a folder of XML, UBL JSON and EDI documents the
// default detector finds, and how many codes it marks.
//
//	go run ./scripts/fieldrecall FOLDER
//
// The truth comes from parsers of its own and from the standards' data types and
// data elements; it shares nothing with internal/document or its tables.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sealbook/internal/document"
	"sealbook/internal/entity"
	"sealbook/model"
)

// The kinds of value, and the entity types that count as finding each.
var kinds = map[string][]string{
	"name":    {entity.Organization, entity.Person},
	"street":  {entity.Address},
	"contact": {entity.Person, entity.Organization, entity.PhoneNumber, entity.EmailAddress, entity.URL},
	"amount":  {entity.Money},
	"account": {entity.IBAN, entity.BankAccount},
	"tax":     {entity.TaxID},
	code:      nil,
}

// code is the kind that must stay unmarked.
const code = "code"

// A fact is a value of a document and its kind.
type fact struct{ kind, text string }

type tally struct{ marked, total int }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: fieldrecall FOLDER")
	}
	detector, err := model.Default()
	if err != nil {
		log.Fatal(err)
	}
	tallies := map[string]tally{}
	err = filepath.WalkDir(os.Args[1], func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return score(detector, name, tallies)
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[row]
		fmt.Printf("%-18s %5d of %5d marked  %6.2f%%\n", row, t.marked, t.total, 100*float64(t.marked)/float64(t.total))
	}
}

func score(detector *model.Detector, name string, tallies map[string]tally) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	standard, facts := truth(data)
	if len(facts) == 0 {
		return nil
	}
	found, err := detect(detector, name, data)
	if err != nil {
		return err
	}
	// Each entity answers for one fact, so a value that occurs twice must be found twice.
	slices.SortStableFunc(facts, func(a, b fact) int { return len(kinds[b.kind]) - len(kinds[a.kind]) })
	for _, f := range facts {
		t := tallies[standard+" "+f.kind]
		t.total++
		i := slices.IndexFunc(found[f.text], func(typ string) bool { return f.kind == code || slices.Contains(kinds[f.kind], typ) })
		if i >= 0 {
			t.marked++
			found[f.text] = slices.Delete(found[f.text], i, i+1)
		}
		if (i >= 0) == (f.kind == code) {
			fmt.Fprintf(os.Stderr, "%s: wrong: %s %q\n", name, f.kind, f.text)
		}
		tallies[standard+" "+f.kind] = t
	}
	return nil
}

// detect gives the types of the entities by their text.
func detect(detector *model.Detector, name string, data []byte) (map[string][]string, error) {
	reader, err := document.NewReader(bytes.NewReader(data), name, document.Options{})
	if err != nil {
		return nil, err
	}
	found := map[string][]string{}
	for scanned, err := range detector.Scan(context.Background(), reader) {
		if err != nil {
			return nil, err
		}
		for _, e := range scanned.Entities {
			found[tidy(e.Text)] = append(found[tidy(e.Text)], e.Type)
		}
	}
	return found, nil
}

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }
