package client

import (
	"context"
	"encoding/hex"
	"iter"
	"maps"
	"runtime"
	"slices"

	"sealbook/chaincode"
	"sealbook/internal/document"
	"sealbook/internal/entity"
	"sealbook/internal/ordered"
	"sealbook/internal/seal"
	"sealbook/model"
)

// A batch ends at the first of these. They bound the memory of a stream and
// the size of a transaction; only a single large record goes past them.
const (
	batchRecords  = 2048
	batchBytes    = 4 << 20
	batchEntities = 32 << 10
	// recordEntities is what one transaction can anchor.
	recordEntities = chaincode.MaxCallBytes / chaincode.HashSize
)

// callerModel is the model that a record names when a [Finder] chose its entities.
const callerModel = "caller"

// A sealedBatch is a batch with its secret, which is written down only wrapped.
type sealedBatch struct {
	*seal.Batch
	seeds  chaincode.Seeds
	counts map[string]int
}

// sealToJournal reads, detects and seals the whole document, and commits it to the journal.
func (c *Client) sealToJournal(ctx context.Context, j *job, doc Document, opts SubmitOptions) error {
	keyring, err := c.home.Keyring(c.Org())
	if err != nil {
		return err
	}
	detector, err := c.detector()
	if err != nil {
		return err
	}
	salt := seal.Random(seal.Size)
	fingerprint := c.fingerprint(salt, doc, opts, detector)
	doc.Content = observe(doc.Content, fingerprint)
	r, err := doc.reader()
	if err != nil {
		return err
	}

	header := newHeader(c.Org(), r, detector)
	var records iter.Seq2[model.Scanned, error]
	if opts.Find == nil {
		records = detector.Scan(ctx, r)
	} else {
		header.Model, records = callerModel, opts.Find.scan(r, detector)
	}
	w, err := j.begin(header, keyring)
	if err != nil {
		return err
	}
	defer w.close()

	original := seal.NewOriginalSeed()
	sealRun := func(_ context.Context, run []model.Scanned) (sealedBatch, error) {
		return sealRecords(header, run), nil
	}
	for b, err := range ordered.Map(ctx, runtime.GOMAXPROCS(0)+1, runs(records), sealRun) {
		if err == nil {
			err = w.add(b)
		}
		if err != nil {
			return err
		}
		original.Add(b.Shares)
		w.submission.Records = b.Records[len(b.Records)-1].Number
		opts.Progress("sealed", w.submission.Records)
	}
	if header.Original {
		seeds := chaincode.Seeds{Types: []string{entity.Attachment}, Seeds: seal.Random(seal.Size)}
		b := header.SealOriginal(w.submission.Records+1, original, seeds.Seeds, r.Container())
		if err := w.add(sealedBatch{Batch: b, seeds: seeds}); err != nil {
			return err
		}
	}
	if w.submission.Batches == 1 {
		// A small document's time is all waiting, so its deposit overlaps the
		// journal's syncs. A crash between the two leaves only seeds that open nothing.
		j.deposited = c.deposits.start(ctx, w.last)
	}
	return w.commit(manifest{Parties: opts.Parties, ShareBody: opts.ShareBody, Salt: salt, Fingerprint: fingerprint.Sum(nil)})
}

func newHeader(owner string, r *document.Reader, detector *model.Detector) *seal.Header {
	builtin := entity.Builtin()
	return &seal.Header{
		Owner:    owner,
		Document: hex.EncodeToString(seal.Random(16)),
		Format:   r.Format(),
		Encoding: r.Encoding(),
		Model:    detector.ID(),
		Types:    slices.DeleteFunc(slices.Clone(detector.Types()), func(t string) bool { return slices.Contains(builtin, t) }),
		Original: r.Container() != nil,
	}
}

// runs groups records into the runs that become batches.
func runs(records iter.Seq2[model.Scanned, error]) iter.Seq2[[]model.Scanned, error] {
	return func(yield func([]model.Scanned, error) bool) {
		var run []model.Scanned
		var size, entities int
		for s, err := range records {
			if err == nil && len(s.Entities) > recordEntities {
				err = errorf(document.ErrLimit, "record %d has %d entities, over the limit of %d; split the document", s.Record.Number, len(s.Entities), recordEntities)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			full := len(run) == batchRecords || size+len(s.Record.Raw) > batchBytes || entities+len(s.Entities) > batchEntities
			if full && len(run) > 0 {
				if !yield(run, nil) {
					return
				}
				run, size, entities = nil, 0, 0
			}
			run, size, entities = append(run, s), size+len(s.Record.Raw), entities+len(s.Entities)
		}
		if len(run) > 0 {
			yield(run, nil)
		}
	}
}

func sealRecords(header *seal.Header, run []model.Scanned) sealedBatch {
	counts := map[string]int{}
	contents := make([]seal.Content, len(run))
	for i, s := range run {
		contents[i] = contentOf(s)
		for _, v := range contents[i].Values {
			counts[v.Type]++
		}
	}
	first := run[0].Record.Number
	if n := run[0].Record.Preamble; n > 0 {
		first, contents = 0, splitPreamble(contents, n)
	}
	seeds := chaincode.Seeds{Types: append(slices.Sorted(maps.Keys(counts)), entity.Body), Seeds: seal.Random(len(contents) * seal.Size)}
	return sealedBatch{header.Seal(first, seeds.Seeds, contents), seeds, counts}
}

// contentOf cuts a record at its entities. One that has no bytes of its own,
// such as a lone sign or padding, is sealed with whatever holds them.
func contentOf(s model.Scanned) seal.Content {
	values, done := make([]seal.Value, 0, len(s.Entities)), 0
	for _, e := range s.Entities {
		// Stand-ins are not numbered: that would show which sealed values are equal.
		start, end, standIn := s.Record.Cut(e, "["+e.Type+"]")
		if start = max(start, done); start < end {
			values, done = append(values, seal.Value{Type: e.Type, Path: e.Path, Text: e.Text, Start: start, End: end, StandIn: standIn}), end
		}
	}
	return seal.Content{Raw: s.Record.Raw, Values: values}
}
