package model

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"sealbook/internal/entity"
	"sealbook/model/rules"
)

// custom is the compiled form of the configs that a detector was given.
type custom struct {
	sources  []Config
	types    []string
	patterns []customPattern
	terms    []*rules.Terms
	fields   []customField
	allowed  []*regexp.Regexp
	allow    []map[string]bool
}

type customPattern struct {
	Pattern
	regex *regexp.Regexp
}

type customField struct {
	FieldRule
	name *regexp.Regexp
}

// sureCustom is the least score at which a user's match overrules all else.
const sureCustom = 0.5

// With returns a detector that also follows c. It shares d's network, so it is cheap enough to make for one request.
func (d *Detector) With(c Config) (*Detector, error) {
	derived := *d
	derived.cache = newCache()
	if err := derived.custom.add(c); err != nil {
		return nil, err
	}
	return derived.withinLimit()
}

func (d *Detector) withinLimit() (*Detector, error) {
	if n := len(d.Types()); n > entity.MaxTypes {
		return nil, fmt.Errorf("%d entity types are more than the limit of %d", n, entity.MaxTypes)
	}
	return d, nil
}

// id is the part of a detector's id that stands for its configs.
func (c *custom) id() string {
	if len(c.sources) == 0 {
		return ""
	}
	return fmt.Sprintf("+%.4x", sha256.Sum256(fmt.Appendf(nil, "%#v", merge(c.sources))))
}

// add appends to copies of the slices, which the parent detector still uses.
func (c *custom) add(config Config) error {
	*c = custom{
		append(slices.Clip(c.sources), config), slices.Clip(c.types), slices.Clip(c.patterns),
		slices.Clip(c.terms), slices.Clip(c.fields), slices.Clip(c.allowed), slices.Clip(c.allow),
	}
	return errors.Join(
		each("patterns", config.Patterns, c.addPattern),
		each("terms", config.Terms, c.addTerms),
		each("fields", config.Fields, c.addField),
		each("allow_patterns", config.AllowPatterns, c.addAllowed),
		c.addAllow(config.Allow),
	)
}

func each[T any](section string, entries []T, add func(T) error) error {
	for i, entry := range entries {
		if err := add(entry); err != nil {
			return fmt.Errorf("%s, entry %d: %w", section, i+1, err)
		}
	}
	return nil
}

func (c *custom) addType(name string) error {
	if !entity.ValidType(name) {
		return errTypeName
	}
	c.types = append(c.types, name)
	return nil
}

var errTypeName = errors.New("a type is up to 64 letters, digits and the marks _ . / -, and is not " + entity.Body)

// compile does not quote the expression in its error, since that may hold a sensitive value.
func compile(expression string) (*regexp.Regexp, error) {
	regex, err := regexp.Compile(expression)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("bad regular expression: %s (the syntax is Go's, without look-around or back-references)", fault.Code)
	}
	return regex, err
}

func (c *custom) addPattern(p Pattern) error {
	regex, err := compile(p.Regex)
	switch {
	case err != nil:
		return err
	case p.Regex == "":
		return errors.New("regex is missing")
	case !(p.Score >= 0 && p.Score <= 1):
		return errors.New("score is not from 0 to 1")
	}
	p.Context = slices.Clone(p.Context)
	for i, word := range p.Context {
		p.Context[i] = strings.ToLower(word)
	}
	c.patterns = append(c.patterns, customPattern{p, regex})
	return c.addType(p.Type)
}

func (c *custom) addTerms(t Terms) error {
	if len(t.Values) == 0 {
		return errors.New("values are missing")
	}
	c.terms = append(c.terms, rules.NewTerms(t.Type, t.Values, t.MatchCase))
	return c.addType(t.Type)
}

func (c *custom) addField(f FieldRule) error {
	if f.Name == "" || f.Ignore == (f.Type != "") {
		return errors.New("a field rule has a name, and either a type or ignore: true")
	}
	name, err := compile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(f.Name)), `\*`, ".*") + "$")
	if err != nil {
		return err
	}
	c.fields = append(c.fields, customField{f, name})
	if f.Ignore {
		return nil
	}
	return c.addType(f.Type)
}

func (c *custom) addAllowed(expression string) error {
	regex, err := compile("^(?:" + expression + ")$")
	c.allowed = append(c.allowed, regex)
	return err
}

func (c *custom) addAllow(values []string) error {
	if len(values) > 0 {
		set := make(map[string]bool, len(values))
		for _, value := range values {
			set[plain(value)] = true
		}
		c.allow = append(c.allow, set)
	}
	return nil
}

// plain is a value in lower case with single blanks.
func plain(value string) string { return strings.ToLower(strings.Join(strings.Fields(value), " ")) }

func (c *custom) allows(value string) bool {
	return slices.ContainsFunc(c.allow, func(set map[string]bool) bool { return set[plain(value)] }) ||
		slices.ContainsFunc(c.allowed, func(regex *regexp.Regexp) bool { return regex.MatchString(value) })
}

// retype applies the last field rule that names a field.
func (c *custom) retype(f Field) Field {
	for _, rule := range slices.Backward(c.fields) {
		if f.Label != "" && rule.name.MatchString(strings.TrimSpace(f.Label)) || f.Path != "" && rule.name.MatchString(f.Path) {
			if f.Kind, f.Type = entity.Typed, rule.Type; rule.Ignore {
				f.Kind = entity.Structure
			}
			break
		}
	}
	return f
}

// find appends the matches of the user's patterns and terms.
func (c *custom) find(dst []rules.Match, text, label string) []rules.Match {
	for _, terms := range c.terms {
		dst = terms.Find(dst, text)
	}
	for _, p := range c.patterns {
		group := max(p.regex.SubexpIndex("value"), 0)
		for _, at := range p.regex.FindAllStringSubmatchIndex(text, -1) {
			if start, end := at[2*group], at[2*group+1]; start < end {
				if score := p.scoreAfter(label, text[:start]); score > 0 {
					dst = append(dst, rules.Match{Type: p.Type, Start: start, End: end, Score: score})
				}
			}
		}
	}
	return dst
}

// scoreAfter scores a match by what stands before it. The figures are Presidio's, whose clients send such patterns.
func (p customPattern) scoreAfter(label, before string) float32 {
	const reach, boost, leastBoosted = 64, 0.35, 0.4
	if len(p.Context) == 0 {
		return cmp.Or(p.Score, 1)
	}
	near := strings.ToLower(label + " " + before[max(len(before)-reach, 0):])
	if !slices.ContainsFunc(p.Context, func(word string) bool { return strings.Contains(near, word) }) {
		return p.Score
	}
	return min(max(cmp.Or(p.Score, 1)+boost, leastBoosted), 1)
}
