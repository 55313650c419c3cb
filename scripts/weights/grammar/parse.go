package grammar

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

var (
	weightPrefix = regexp.MustCompile(`^(\d+)\*`)
	repeatSuffix = regexp.MustCompile(`^([\w.]+)\*(\d+)-(\d+)$`)
	numberRange  = regexp.MustCompile(`^(\d+)-(\d+)$`)
	escapes      = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\s`, " ", `\p`, "|", `\(`, "{", `\)`, "}")
)

// Parse reads every LANGUAGE/*.txt file of files. A rule's full name is
// LANGUAGE.name, and within its own language the short name is enough.
func Parse(files fs.FS) (*Grammar, error) {
	names, err := fs.Glob(files, "*/*.txt")
	if err != nil {
		return nil, err
	}
	g := &Grammar{rules: map[string]*rule{}}
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		if err := g.parseFile(name, string(text)); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *Grammar) parseFile(name, text string) error {
	language := path.Dir(name)
	var current *rule
	var wordList bool
	for i, line := range strings.Split(text, "\n") {
		if line == "" || strings.HasPrefix(line, "// ") {
			continue
		}
		if line[0] == '@' {
			wordList = strings.HasPrefix(line, "@@")
			ruleName, label, labelled := strings.Cut(strings.TrimLeft(line, "@"), " ")
			current = g.rule(language + "." + ruleName)
			if labelled {
				current.label = label
			}
			continue
		}
		if current == nil {
			return fmt.Errorf("%s:%d: text before the first rule", name, i+1)
		}
		alternatives := []string{line}
		if wordList {
			alternatives = strings.Fields(line)
		}
		for _, alternative := range alternatives {
			if wordList && !strings.Contains(alternative, "{") {
				alternative = strings.ReplaceAll(alternative, "_", " ")
			}
			if err := g.parseAlternative(current, language, alternative); err != nil {
				return fmt.Errorf("%s:%d: %w", name, i+1, err)
			}
		}
	}
	return nil
}

func (g *Grammar) parseAlternative(into *rule, language, text string) error {
	weight := 1.0
	if m := weightPrefix.FindStringSubmatch(text); m != nil {
		weight, text = float64(atoi(m[1])), text[len(m[0]):]
	}
	var parts sequence
	for text != "" {
		before, rest, found := strings.Cut(text, "{")
		if strings.Contains(before, "}") {
			return fmt.Errorf("unopened brace in %q", before)
		}
		if before != "" {
			parts = append(parts, literal(escapes.Replace(before)))
		}
		if !found {
			break
		}
		choices, after, closed := splitChoices(rest)
		if !closed {
			return fmt.Errorf("unclosed brace before %q", rest)
		}
		part, err := g.parseBraces(language, choices)
		if err != nil {
			return err
		}
		parts, text = append(parts, part), after
	}
	into.add(parts, weight)
	return nil
}

// splitChoices splits text at its outermost bars, up to the closing brace.
func splitChoices(text string) (choices []string, rest string, closed bool) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return append(choices, text[start:i]), text[i+1:], true
		case c == '|' && depth == 0:
			choices, start = append(choices, text[start:i]), i+1
		}
	}
	return nil, "", false
}

func (g *Grammar) parseBraces(language string, choices []string) (node, error) {
	if len(choices) > 1 {
		inline := &rule{}
		for _, choice := range choices {
			if err := g.parseAlternative(inline, language, choice); err != nil {
				return nil, err
			}
		}
		return inline, nil
	}
	return g.parseReference(language, choices[0])
}

func (g *Grammar) parseReference(language, name string) (node, error) {
	if label, text, found := strings.Cut(name, ":"); found {
		marked := &rule{label: label}
		return marked, g.parseAlternative(marked, language, text)
	}
	if m := numberRange.FindStringSubmatch(name); m != nil {
		return number{low: atoi(m[1]), high: atoi(m[2]), width: len(m[1])}, nil
	}
	if m := repeatSuffix.FindStringSubmatch(name); m != nil {
		inner, err := g.parseReference(language, m[1])
		return repeat{inner, atoi(m[2]), atoi(m[3])}, err
	}
	if name == "" {
		return nil, errors.New("empty braces")
	}
	if convert, found := casings[name[0]]; found {
		inner, err := g.parseReference(language, name[1:])
		return recased{inner, convert}, err
	}
	if !strings.Contains(name, ".") {
		name = language + "." + name
	}
	return g.rule(name), nil
}

// atoi converts digits that a pattern has already matched.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
