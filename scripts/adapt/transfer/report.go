package transfer

import (
	"fmt"
	"path/filepath"

	"sealbook/scripts/internal/study"
)

// columns are the methods of the main comparison, each with the measure that holds its F1.
var columns = []struct{ name, method, measure string }{
	{targetOnly, targetOnly, "f1"},
	{fineTuning, fineTuning, "f1"},
	{neftlBoud, neftlBoud, "f1"},
	{"with self-labelling", neftlBoud, selfLabelled},
}

// Report prints the tables, and draws a plot for each target into dir.
func Report(results *study.Results, dir string) error {
	rows := [][]any{{"on MSRA", "precision", "recall", "F1"}}
	for _, n := range onSource {
		key := "msra: " + n.name
		rows = append(rows, []any{n.name, results.Summary(key, "precision"), results.Summary(key, "recall"), results.Summary(key, "f1")})
	}
	fmt.Println(study.Table(rows))
	fmt.Println(study.Table(transferRows(results)))
	fmt.Println(study.Table(controlRows(results)))

	for _, target := range targets {
		chart := study.Chart{Title: "MSRA to " + target.name, X: "share of the target's labels", Y: "test F1"}
		for _, percent := range percents {
			chart.Ticks = append(chart.Ticks, fmt.Sprint(percent, "%"))
		}
		for _, c := range columns {
			line := study.Line{Name: c.name}
			for _, percent := range percents {
				line.Points = append(line.Points, results.Summary(trial{target.name, percent, c.method}.key(), c.measure))
			}
			chart.Lines = append(chart.Lines, line)
		}
		if err := chart.Save(filepath.Join(dir, target.name+".svg")); err != nil {
			return err
		}
	}
	return nil
}

// transferRows ends with each method's mean lead over the better of the two baselines.
func transferRows(results *study.Results) [][]any {
	rows, leads := [][]any{{"target", "labels"}}, make([]float64, len(columns))
	for _, target := range targets {
		for _, percent := range percents {
			row := []any{target.name, fmt.Sprint(percent, "%")}
			f1 := func(i int) study.Summary {
				return results.Summary(trial{target.name, percent, columns[i].method}.key(), columns[i].measure)
			}
			for i := range columns {
				row = append(row, f1(i))
				leads[i] += (f1(i).Mean - max(f1(0).Mean, f1(1).Mean)) / float64(len(targets)*len(percents))
			}
			rows = append(rows, row)
		}
	}
	last := []any{"mean lead over the better baseline", ""}
	for i, c := range columns {
		rows[0], last = append(rows[0], c.name), append(last, fmt.Sprintf("%+.1f", leads[i]))
	}
	return append(rows, last)
}

func controlRows(results *study.Results) [][]any {
	rows := [][]any{{fmt.Sprintf("F1 with %d%% of the labels", controlPercent)}}
	for _, target := range targets {
		rows[0] = append(rows[0], target.name)
	}
	var methods []string
	for _, n := range controls {
		methods = append(methods, "NEFTL + "+n.name)
	}
	for _, method := range append(methods, neftlBoud, byAdaGrad) {
		row := []any{method}
		for _, target := range targets {
			row = append(row, results.Summary(trial{target.name, controlPercent, method}.key(), "f1"))
		}
		rows = append(rows, row)
	}
	return rows
}
