// Package study keeps the results of training runs, and turns them into tables and plots.
package study

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Measures are a run's figures by name, such as "f1".
type Measures map[string]float64

type result struct {
	Key      string   `json:"key"`
	Seed     uint64   `json:"seed"`
	Measures Measures `json:"measures"`
}

// Results are the finished runs, kept in a JSON Lines file so that a study can stop and go on.
type Results struct {
	path string
	only *regexp.Regexp
	runs []result
}

// Open reads the results at path, which need not exist yet. Of new runs, only those
// are made whose "KEY, seed N" matches a regular expression, so that processes can share a study.
func Open(path, only string) (*Results, error) {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return nil, err
	}
	r := &Results{path: path, only: chosen}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(data)) {
		var run result
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(r.runs)+1, err)
		}
		r.runs = append(r.runs, run)
	}
	return r, nil
}

// Do makes a run and keeps its measures, unless that key and seed have been run before.
func (r *Results) Do(key string, seed uint64, run func() (Measures, error)) error {
	name := fmt.Sprint(key, ", seed ", seed)
	if !r.only.MatchString(name) || slices.ContainsFunc(r.runs, func(done result) bool { return done.Key == key && done.Seed == seed }) {
		return nil
	}
	measures, err := run()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	log.Printf("%s: %v", name, measures)
	r.runs = append(r.runs, result{key, seed, measures})
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(r.runs[len(r.runs)-1]), file.Close())
}

// A Summary is one measure over the seeds of one key.
type Summary struct {
	Mean, Deviation float64
	Runs            int
}

// Summary returns the mean and the sample standard deviation of a measure.
func (r *Results) Summary(key, measure string) Summary {
	var values []float64
	for _, run := range r.runs {
		if value, ok := run.Measures[measure]; ok && run.Key == key {
			values = append(values, value)
		}
	}
	s := Summary{Runs: len(values)}
	if s.Runs == 1 {
		s.Mean = values[0]
	} else if s.Runs > 1 {
		s.Mean, s.Deviation = stat.MeanStdDev(values, nil)
	}
	return s
}

func (s Summary) String() string {
	switch s.Runs {
	case 0:
		return "not run"
	case 1:
		return fmt.Sprintf("%.1f", s.Mean)
	}
	return fmt.Sprintf("%.1f ± %.1f", s.Mean, s.Deviation)
}

// Table returns rows as a Markdown table, whose header is the first.
func Table(rows [][]any) string {
	var table strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(&table, "| %v ", cell)
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}
