package study

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

// A Line is one method's result at each of a chart's ticks.
type Line struct {
	Name   string
	Points []Summary
}

// A Chart compares lines over evenly spaced ticks.
type Chart struct {
	Title, X, Y string
	Ticks       []string
	Lines       []Line
}

// Save draws the chart, with bars of one standard deviation, in the format
// that path's extension names. It leaves out the points without a run.
func (c Chart) Save(path string) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = c.Title, c.X, c.Y
	p.NominalX(c.Ticks...)
	p.Add(plotter.NewGrid())
	for i, l := range c.Lines {
		var points struct {
			plotter.XYs
			plotter.YErrors
		}
		for x, s := range l.Points {
			if s.Runs > 0 {
				points.XYs = append(points.XYs, plotter.XY{X: float64(x), Y: s.Mean})
				points.YErrors = append(points.YErrors, struct{ Low, High float64 }{s.Deviation, s.Deviation})
			}
		}
		if len(points.XYs) == 0 {
			continue
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return err
		}
		bars, err := plotter.NewYErrorBars(points)
		if err != nil {
			return err
		}
		color := plotutil.DarkColors[i%len(plotutil.DarkColors)]
		line.Color, marks.Color, bars.Color, marks.Shape = color, color, color, plotutil.Shape(i)
		p.Add(line, marks, bars)
		p.Legend.Add(l.Name, line, marks)
	}
	// The legend goes in the lower right corner, below the lines.
	p.Y.Min -= 0.07 * float64(len(c.Lines)) * (p.Y.Max - p.Y.Min)
	return p.Save(16*vg.Centimeter, 11*vg.Centimeter, path)
}
