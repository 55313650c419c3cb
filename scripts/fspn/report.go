package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"sealbook/scripts/internal/study"
)

// report prints the tables, and draws the plots into dir.
func report(r *study.Results, dir string) error {
	fmt.Println(scoreTable(r, headline, "published F1"))
	fmt.Println(scoreTable(r, table3, "the paper's F1"))
	fmt.Println(scoreTable(r, ablations, ""))
	sizes, widths := sizeChart(r), embeddingChart(r)
	fmt.Println(chartTable(sizes))
	fmt.Printf("BiLSTM-CRF with BERT, on 6.25%%: %v\n\n", r.Summary(bertControl.key(), "f1"))
	fmt.Println(chartTable(widths))
	fmt.Println("Calibration error of default training, in points:", r.Summary(headline[0].trial.key(), "calibration_error"))
	return errors.Join(sizes.Save(filepath.Join(dir, "training-size.svg")), widths.Save(filepath.Join(dir, "embedding-size.svg")))
}

// scoreTable has a last column for the rows' published figures, if it is given a heading for one.
func scoreTable(r *study.Results, rows []row, published string) string {
	table := [][]any{{"model", "precision", "recall", "F1", published}}
	for _, row := range rows {
		key := row.trial.key()
		table = append(table, []any{row.name, r.Summary(key, "precision"), r.Summary(key, "recall"), r.Summary(key, "f1"), row.paper})
	}
	if published == "" {
		for i := range table {
			table[i] = table[i][:4]
		}
	}
	return study.Table(table)
}

func chartTable(c study.Chart) string {
	table := [][]any{{c.X}}
	for _, tick := range c.Ticks {
		table[0] = append(table[0], tick)
	}
	for _, line := range c.Lines {
		cells := []any{line.Name}
		for _, point := range line.Points {
			cells = append(cells, point)
		}
		table = append(table, cells)
	}
	return study.Table(table)
}

// published returns figures of the paper as a line.
func published(name string, figures ...float64) study.Line {
	line := study.Line{Name: name}
	for _, f1 := range figures {
		line.Points = append(line.Points, study.Summary{Mean: f1, Runs: 1})
	}
	return line
}

func sizeChart(r *study.Results) study.Chart {
	c := study.Chart{Title: "Training size", X: "share of the training set", Y: "test F1"}
	for _, divisor := range divisors {
		c.Ticks = append(c.Ticks, fmt.Sprint(100/float64(divisor), "%"))
	}
	for _, row := range bySize {
		line := study.Line{Name: row.name}
		for _, divisor := range divisors {
			line.Points = append(line.Points, r.Summary(row.trial.onPart(divisor).key(), "f1"))
		}
		c.Lines = append(c.Lines, line)
	}
	c.Lines = append(c.Lines,
		published("the paper's BiLSTM-CRF, on ChFinAnn", 82.67, 85.56, 85.98, 87.47, 87.47),
		published("the paper's FSPN-NER, on ChFinAnn", 90.32, 91.63, 92.21, 92.65, 93.46))
	return c
}

func embeddingChart(r *study.Results) study.Chart {
	c := study.Chart{Title: "Embedding size", X: "embedding size", Y: "test F1"}
	line := study.Line{Name: "FSPN-NER without PerLM"}
	for _, size := range embeddings {
		c.Ticks = append(c.Ticks, fmt.Sprint(size))
		line.Points = append(line.Points, r.Summary(small("fspn", none).withEmbedding(size).key(), "f1"))
	}
	c.Lines = []study.Line{line, published("the paper, on its own data", 72.34, 73.50, 72.97, 73.01)}
	return c
}
