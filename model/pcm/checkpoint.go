package pcm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sealbook/internal/hub"
	"sealbook/internal/kernel"
	"sealbook/internal/nn"
	"sealbook/internal/progress"
	"sealbook/internal/tensorfile"
	"sealbook/internal/wordpiece"
)

// The files of a checkpoint, as Hugging Face's transformers names them.
const (
	configName     = "config.json"
	tokenizerName  = "tokenizer_config.json"
	vocabularyName = "vocab.txt"
	weightsName    = "model.safetensors"
)

// tokenizerFile is tokenizer_config.json. Accents go with case unless it says otherwise.
type tokenizerFile struct {
	Lowercase    bool  `json:"do_lower_case"`
	StripAccents *bool `json:"strip_accents"`
}

// Locate returns source if that is a folder. Otherwise it takes source for the
// name of a model on Hugging Face, such as google-bert/bert-base-chinese, and
// returns its folder in the shared cache, downloading it if need be. status may be nil.
func Locate(ctx context.Context, source string, status *progress.Line) (dir string, err error) {
	if _, err := os.Stat(source); err == nil || !hub.IsName(source) {
		return source, err
	}
	client := hub.FromEnvironment()
	if status != nil {
		client.Progress = func(file string, received, total int64) {
			status.Printf("downloading %s: %d of %d MB", file, received>>20, max(total, received)>>20)
		}
	}
	dir, err = client.Fetch(ctx, source, []string{configName, vocabularyName, weightsName}, []string{tokenizerName})
	if err != nil {
		return "", fmt.Errorf("there is no folder %s, and no such checkpoint from Hugging Face: %w", source, err)
	}
	return dir, nil
}

// Load reads an encoder from a folder: one that [Encoder.Save] wrote, or a BERT
// checkpoint in safetensors, whose head it ignores. Nothing is frozen.
func Load(dir string) (*Encoder, error) {
	c, err := openCheckpoint(dir)
	if err != nil {
		return nil, err
	}
	return c.encoder, nil
}

type checkpoint struct {
	dir     string
	config  configFile
	weights *tensorfile.File
	encoder *Encoder
}

func openCheckpoint(dir string) (*checkpoint, error) {
	c := &checkpoint{dir: dir}
	if err := readJSON(filepath.Join(dir, configName), &c.config); err != nil {
		return nil, err
	}
	if err := c.config.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, configName), err)
	}
	tokenizer, err := readTokenizer(dir, c.config.Vocabulary)
	if err != nil {
		return nil, err
	}
	if c.weights, err = tensorfile.Open(filepath.Join(dir, weightsName)); err != nil {
		return nil, err
	}
	c.encoder = newEncoder(c.config.Config, tokenizer, nil)
	return c, c.fill(c.encoder.Params())
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readTokenizer(dir string, size int) (*wordpiece.Tokenizer, error) {
	settings := tokenizerFile{Lowercase: true}
	if err := readJSON(filepath.Join(dir, tokenizerName), &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if settings.StripAccents == nil {
		settings.StripAccents = &settings.Lowercase
	}
	path := filepath.Join(dir, vocabularyName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var vocabulary []string
	for line := range strings.Lines(string(text)) {
		vocabulary = append(vocabulary, strings.TrimRight(line, "\r\n"))
	}
	if len(vocabulary) > size {
		return nil, fmt.Errorf("%s: it has %d pieces, and the model only %d", path, len(vocabulary), size)
	}
	tokenizer, err := wordpiece.New(vocabulary, wordpiece.Options{Lowercase: settings.Lowercase, StripAccents: *settings.StripAccents})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tokenizer, nil
}

// fill points the weights at their tensors. Checkpoints with a head put "bert."
// before the encoder's names, and older ones say gamma and beta.
func (c *checkpoint) fill(params []*nn.Param) error {
	modern := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	stored := map[string]string{}
	for _, name := range c.weights.Names() {
		stored[modern.Replace(strings.TrimPrefix(name, "bert."))] = name
	}
	for _, p := range params {
		name, ok := stored[p.Name]
		if !ok {
			name = p.Name
		}
		var err error
		if p.Data, err = c.weights.Floats(name, shapeOf(p)...); err == nil && !finite(p.Data) {
			err = fmt.Errorf("tensor %q holds values that are not finite", name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(c.dir, weightsName), err)
		}
	}
	return nil
}

func finite(x []float32) bool { return math.Abs(float64(kernel.Sum(x))) <= math.MaxFloat32 }

// shapeOf returns the shape that PyTorch gives the weights.
func shapeOf(p *nn.Param) []int {
	if p.Rows == 1 && !strings.HasSuffix(p.Name, "_embeddings.weight") {
		return []int{p.Cols}
	}
	return []int{p.Rows, p.Cols}
}

// Save writes the encoder into dir in float32, replacing one that is there.
// Unless it is recurrent, transformers loads the folder as a BertModel.
func (e *Encoder) Save(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	weights := &tensorfile.File{Metadata: map[string]string{"format": "pt"}}
	for _, p := range e.Params() {
		if p.Quantized() {
			p = &nn.Param{Name: p.Name, Rows: p.Rows, Cols: p.Cols, Int8: p.Int8}
			p.Thaw()
		}
		tensorfile.Put(weights, p.Name, p.Data, shapeOf(p)...)
	}
	return errors.Join(
		weights.Save(filepath.Join(dir, weightsName)),
		os.WriteFile(filepath.Join(dir, vocabularyName), []byte(strings.Join(slices.Concat(e.tokenizer.Vocabulary, []string{""}), "\n")), 0o600),
		writeJSON(filepath.Join(dir, tokenizerName), tokenizerFile{e.tokenizer.Lowercase, &e.tokenizer.StripAccents}),
		writeJSON(filepath.Join(dir, configName), configFile{Config: e.config, Version: formatVersion, ModelType: "bert", Activation: "gelu"}),
	)
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}
