package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"go.yaml.in/yaml/v3"

	"sealbook/internal/durable"
	"sealbook/model/corpus"
	"sealbook/model/ner"
	"sealbook/model/weights"
)

// Default returns the detector that is built into the program.
func Default() (*Detector, error) { return builtin() }

var builtin = sync.OnceValues(func() (*Detector, error) {
	network, err := weights.Network()
	if err != nil {
		return nil, err
	}
	return &Detector{id: "default-" + weights.ID(), network: network, cache: newCache()}, nil
})

// The files that [Detector.Save] writes. The network is copied, so that the
// folder works whatever weights a later release has built in.
const (
	networkDir   = "network"
	lessonFile   = "lesson.safetensors"
	examplesFile = "examples.jsonl"
	teachingFile = "teaching.json"
)

// ConfigFile is the name of a [Config] that, put into a model's folder, is loaded with it.
const ConfigFile = "config.yaml"

const teachingVersion = 1

// teachingHeader is the content of teachingFile.
type teachingHeader struct {
	Version int `json:"version"`
	// Lesson is false if the examples only take values away.
	Lesson    bool                `json:"lesson"`
	Overrules map[string][]string `json:"overrules"`
	Sure      float32             `json:"sure"`
}

// Load returns the detector in a folder that train, transfer or teach wrote.
func Load(dir string) (*Detector, error) {
	load := loadTrained
	if holds(dir, teachingFile) {
		load = loadTaught
	}
	d, err := load(dir)
	if err != nil || !holds(dir, ConfigFile) {
		return d, err
	}
	return d.WithFile(filepath.Join(dir, ConfigFile))
}

// IsBareNetwork reports whether a model's folder holds neither taught examples nor a config.
func IsBareNetwork(dir string) bool { return !holds(dir, teachingFile) && !holds(dir, ConfigFile) }

// holds is also true of a file that cannot be examined, so that reading it names the cause.
func holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func loadTrained(dir string) (*Detector, error) {
	network, err := ner.Load(dir)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(dir, ner.FileName))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil, err
	}
	// The folder's name stays out of the id, which every reader of a record sees.
	return &Detector{id: fmt.Sprintf("trained-%.6x", hash.Sum(nil)), network: network, cache: newCache()}, nil
}

func loadTaught(dir string) (*Detector, error) {
	path := filepath.Join(dir, teachingFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var header teachingHeader
	if json.Unmarshal(data, &header) != nil {
		return nil, fmt.Errorf("%s: %w", path, ner.ErrCorrupt)
	} else if header.Version != teachingVersion {
		return nil, fmt.Errorf("%s has version %d, and this release reads version %d: upgrade sealbook", path, header.Version, teachingVersion)
	}
	network, err := ner.Load(filepath.Join(dir, networkDir))
	if err != nil {
		return nil, err
	}
	examples, err := corpus.Read(filepath.Join(dir, examplesFile))
	if err != nil {
		return nil, err
	}
	t := newTeaching(examples)
	if t.overrules, t.sure = header.Overrules, header.Sure; header.Lesson {
		if t.lesson, err = network.LoadLesson(filepath.Join(dir, lessonFile)); err != nil {
			return nil, err
		}
	}
	return &Detector{id: t.id(), network: network, teaching: t, cache: newCache()}, nil
}

// Save writes a taught detector into a folder that is new or empty, all at once and private to the user.
// The folder holds the examples, and is as sensitive as they are.
func (d *Detector) Save(dir string) error {
	t := d.teaching
	if t == nil {
		return errors.New("the detector has not been taught, so there is nothing to save")
	}
	header, err := json.Marshal(teachingHeader{teachingVersion, t.lesson != nil, t.overrules, t.sure})
	var examples bytes.Buffer
	if err := errors.Join(err, corpus.Write(&examples, t.examples)); err != nil {
		return err
	}
	files := map[string][]byte{teachingFile: header, examplesFile: examples.Bytes()}
	if len(d.custom.sources) > 0 {
		if files[ConfigFile], err = yaml.Marshal(merge(d.custom.sources)); err != nil {
			return err
		}
	}
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		if err := os.Remove(dir); err != nil {
			return err
		}
	}
	return durable.CreateDir(filepath.Clean(dir), func(dir string) error {
		err := d.network.Save(filepath.Join(dir, networkDir))
		if t.lesson != nil {
			err = errors.Join(err, t.lesson.Save(filepath.Join(dir, lessonFile)))
		}
		for name, data := range files {
			err = errors.Join(err, durable.WriteFile(filepath.Join(dir, name), data))
		}
		return err
	})
}
