// Weights rebuilds the default model from public data and generated text:
//
//	go run ./scripts/weights -data DIR -spacy DIR -out model/weights
//
// docs/model-card.md says what the folders must hold.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"

	"sealbook/model/corpus"
	"sealbook/model/ner"
	"sealbook/model/pcm"
)

const finishingEpochs, finishingRate = 2, 0.0007

// A recipe is what the flags say. Their defaults made the shipped weights.
type recipe struct {
	data, spacy, bert, cache, from, out, background string
	show                                            int
	lexicon                                         lexiconSize
	config                                          ner.Config
	options                                         ner.Options
}

func main() {
	r := recipe{
		config:  ner.DefaultConfig(),
		options: ner.Options{Workers: 1, Rate: 0.003, BatchTokens: 2048, Dropout: 0.25, FeatureDropout: 0.3},
	}
	r.config.MinCount = 3
	flag.StringVar(&r.data, "data", "", "`folder` of the public data, with labelled, lists and text in it")
	flag.StringVar(&r.spacy, "spacy", "", "`folder` with the spaCy pipelines en_core_web_lg and zh_core_web_md in it")
	flag.StringVar(&r.bert, "bert", "google-bert/bert-base-chinese", "folder or Hugging Face name of the `model` that reads Chinese words")
	flag.StringVar(&r.cache, "cache", "", "`file` that keeps BERT's word vectors between runs")
	flag.StringVar(&r.from, "from", "", "`folder` of a model to give the finishing epochs alone")
	flag.StringVar(&r.out, "out", "", "`folder` for the model")
	flag.StringVar(&r.background, "background", "", "write the generated text that teach needs to this `file`, and do not train")
	flag.IntVar(&r.show, "show", 0, "print this many training texts, and do not train")
	flag.IntVar(&r.lexicon.dim, "dim", 80, "size of a pretrained vector")
	flag.IntVar(&r.lexicon.englishWords, "english", 120_000, "number of English words with a vector")
	flag.IntVar(&r.lexicon.chineseNames, "chinese", 90_000, "number of rare Chinese words with a vector of their own")
	flag.IntVar(&r.config.MaxFeatures, "features", 30_000, "number of trained features")
	flag.IntVar(&r.config.Embedding, "embedding", 64, "size of a trained vector")
	flag.IntVar(&r.config.Hidden, "hidden", 96, "size of the LSTM's state")
	flag.IntVar(&r.config.Layers, "layers", 2, "number of BiLSTM layers")
	flag.IntVar(&r.options.Epochs, "epochs", 11, "number of epochs, each of new text")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := r.run(ctx); err != nil {
		log.Fatal(err)
	}
}

func (r *recipe) run(ctx context.Context) error {
	if r.data == "" || r.spacy == "" || r.out == "" && r.show == 0 && r.background == "" {
		return errors.New("-data, -spacy and -out are required")
	}
	material, err := gather(r.data, r.spacy)
	if err != nil {
		return err
	}
	if r.background != "" {
		return material.writeBackground(r.background)
	}
	if r.show > 0 {
		show(material.epoch(0), r.show)
		return nil
	}
	model, err := r.firstStage(ctx, material)
	if err != nil {
		return err
	}
	finishing := r.options
	finishing.Epochs, finishing.Rate = finishingEpochs, finishingRate
	if err := train(ctx, model, finishing, material.finishingEpoch); err != nil {
		return err
	}
	model.Calibrate(material.heldOut)
	return model.Save(r.out)
}

// firstStage trains a new model, or loads the one that stands in for it.
func (r *recipe) firstStage(ctx context.Context, m *material) (*ner.Model, error) {
	if r.from != "" {
		return ner.Load(r.from)
	}
	model, err := r.newModel(ctx, m)
	if err != nil {
		return nil, err
	}
	return model, train(ctx, model, r.options, m.epoch)
}

// train leaves the model in int8.
func train(ctx context.Context, model *ner.Model, o ner.Options, epoch func(int) []corpus.Example) error {
	log.Printf("training for %d epochs", o.Epochs)
	o.Examples = epoch
	o.Epoch = func(report ner.Report) {
		log.Printf("epoch %d: %d tokens, loss %.4f", report.Epoch, report.Tokens, report.Loss)
	}
	_, err := model.Train(ctx, o)
	model.Quantize()
	return err
}

func (r *recipe) newModel(ctx context.Context, m *material) (*ner.Model, error) {
	bertDir, err := pcm.Locate(ctx, r.bert, nil)
	if err != nil {
		return nil, err
	}
	lexicon, err := newLexicon(m.grammar, m.english, m.chinese, bert{bertDir, r.cache}, r.lexicon)
	if err != nil {
		return nil, err
	}
	return ner.New(r.config, ner.Sources{Examples: m.epoch(0), Lexicon: lexicon})
}

// show prints a sample of the examples with their labels in place.
func show(examples []corpus.Example, n int) {
	rand.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	for _, example := range examples[:min(n, len(examples))] {
		fmt.Print(split(example), "\n\n")
	}
}
