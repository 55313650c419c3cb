package main

import (
	"strconv"

	"sealbook/scripts/weights/grammar"
)

// countOf returns the frequency in a list's second column, or zero.
func countOf(line []string) float64 {
	if len(line) < 2 {
		return 0
	}
	count, _ := strconv.ParseFloat(line[1], 64)
	return count
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, list := range lists {
		for _, item := range list {
			set[item] = true
		}
	}
	return set
}

// literals lists the plain alternatives of the rules.
func literals(g *grammar.Grammar, rules ...string) []string {
	var texts []string
	for _, rule := range rules {
		texts = append(texts, g.Literals(rule)...)
	}
	return texts
}

// addNamed passes over a list's empty cells.
func addNamed(g *grammar.Grammar, rule, name string, weight float64) {
	if name != "" {
		g.Add(rule, name, weight)
	}
}
