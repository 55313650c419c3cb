package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// A Config is what a user declares beside the built-in patterns and the network.
type Config struct {
	Patterns []Pattern   `yaml:"patterns,omitempty"`
	Terms    []Terms     `yaml:"terms,omitempty"`
	Fields   []FieldRule `yaml:"fields,omitempty"`
	// Allow lists values that are never entities, in any letter case.
	Allow []string `yaml:"allow,omitempty"`
	// AllowPatterns are regular expressions for whole values that are never entities.
	AllowPatterns []string `yaml:"allow_patterns,omitempty"`
}

// A Pattern gives a type to the matches of a regular expression in Go's syntax.
// If it has a group named "value", only that group is the entity.
type Pattern struct {
	Type  string `yaml:"type"`
	Regex string `yaml:"regex"`
	// Context lists words that stand shortly before a match, or in its field's name.
	// Without a Score a match needs one of them. With a Score, one of them raises it by 0.35.
	Context []string `yaml:"context,omitempty"`
	// Score is from 0 to 1, and 1 if left out. A match under 0.5 gives way to any other entity.
	Score float32 `yaml:"score,omitempty"`
}

// Terms gives a type to a list of words or phrases, wherever they stand whole.
type Terms struct {
	Type      string   `yaml:"type"`
	Values    []string `yaml:"values"`
	MatchCase bool     `yaml:"match_case,omitempty"`
}

// A FieldRule says what the fields of a name hold, whatever their format says.
type FieldRule struct {
	// Name is a header, key, element name or whole path, in any letter case. A * stands for any text.
	Name string `yaml:"name"`
	// Type makes each such field one entity.
	Type string `yaml:"type,omitempty"`
	// Ignore says that such fields hold no entity.
	Ignore bool `yaml:"ignore,omitempty"`
}

func merge(configs []Config) (all Config) {
	for _, c := range configs {
		all = Config{
			append(all.Patterns, c.Patterns...), append(all.Terms, c.Terms...), append(all.Fields, c.Fields...),
			append(all.Allow, c.Allow...), append(all.AllowPatterns, c.AllowPatterns...),
		}
	}
	return all
}

// WithFile is [Detector.With] for the config in a file.
func (d *Detector) WithFile(path string) (*Detector, error) {
	config, err := ReadConfig(path)
	if err != nil {
		return nil, err
	}
	if d, err = d.With(config); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

// quotedValue finds the values in the YAML library's errors. A term list is as sensitive as a document.
var quotedValue = regexp.MustCompile("(?s) `.*?`")

// ReadConfig reads a YAML or JSON file. A key that it does not know is an error, since a misspelt rule would be a leak.
func ReadConfig(path string) (Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Config{}, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	var c Config
	if err := decoder.Decode(&c); err != nil && err != io.EOF {
		return Config{}, fmt.Errorf("%s: %s", path, quotedValue.ReplaceAllString(err.Error(), ""))
	}
	if err := decoder.Decode(new(Config)); !errors.Is(err, io.EOF) {
		return Config{}, fmt.Errorf("%s: holds more than one YAML document", path)
	}
	return c, nil
}
