package fewshot

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sealbook/scripts/internal/study"
)

// Report prints the tables, and draws the plots into dir.
func Report(results *study.Results, dir string) error {
	var err error
	for _, k := range shots {
		err = errors.Join(err, reportShots(results, dir, k))
	}
	return errors.Join(err, reportSelection(results, dir))
}

func reportShots(results *study.Results, dir string, k int) error {
	chart := study.Chart{Title: fmt.Sprint(k, " examples"), Y: "F1", Lines: make([]study.Line, len(methods))}
	header, mean := []any{chart.Title, "draws"}, []any{"mean", ""}
	var rows [][]any
	for _, t := range tasks {
		rows = append(rows, []any{t.corpus + " " + t.label, results.Summary(t.shotKey(k, "teach"), "f1").Runs})
		chart.Ticks = append(chart.Ticks, t.tick())
	}
	for i, m := range methods {
		chart.Lines[i].Name = m.name
		sum := 0.0
		for row, t := range tasks {
			score := results.Summary(t.shotKey(k, m.key), "f1")
			chart.Lines[i].Points, rows[row], sum = append(chart.Lines[i].Points, score), append(rows[row], score), sum+score.Mean
		}
		header, mean = append(header, m.name), append(mean, tenths(sum/float64(len(tasks))))
	}
	for row, t := range tasks {
		if rows[row] = append(rows[row], ""); t.builtin != nil {
			rows[row][len(header)] = fmt.Sprintf("%+.1f", results.Summary(t.shotKey(k, "teach"), "builtin").Mean)
		}
	}
	rows = slices.Concat([][]any{append(header, "change in built-in types")}, rows, [][]any{append(mean, "")})
	fmt.Println(study.Table(rows))
	return chart.Save(filepath.Join(dir, fmt.Sprintf("shots-%d.svg", k)))
}

// tick names a task in the plots, whose font has no Chinese.
func (t task) tick() string {
	if t.label == "药物" {
		return "drug"
	}
	return fmt.Sprintf("%.11s", t.label)
}

func reportSelection(results *study.Results, dir string) error {
	chart := study.Chart{Title: "Mean of the types", X: "sentences labelled", Y: "F1"}
	rows := [][]any{{"sentences labelled"}}
	for _, n := range budgets {
		chart.Ticks, rows[0] = append(chart.Ticks, fmt.Sprint(n)), append(rows[0], n)
	}
	for _, method := range []string{"suggest", "random"} {
		line, row := study.Line{Name: method}, []any{method}
		for _, n := range budgets {
			var mean study.Summary
			for _, t := range tasks {
				if s := results.Summary(t.suggestKey(), fmt.Sprint(method, n)); s.Runs > 0 {
					mean.Runs++
					mean.Mean += (s.Mean - mean.Mean) / float64(mean.Runs)
				}
			}
			if line.Points, row = append(line.Points, mean), append(row, ""); mean.Runs > 0 {
				row[len(row)-1] = tenths(mean.Mean)
			}
		}
		chart.Lines, rows = append(chart.Lines, line), append(rows, row)
	}
	fmt.Println(study.Table(rows))
	return chart.Save(filepath.Join(dir, "suggest.svg"))
}

func tenths(x float64) string { return fmt.Sprintf("%.1f", x) }
