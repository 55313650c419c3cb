package client

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"runtime"
	"slices"

	"sealbook/chaincode"
	"sealbook/internal/entity"
	"sealbook/internal/ordered"
	"sealbook/internal/seal"
)

// OpenOptions say what a reader asks for.
type OpenOptions struct {
	// Purpose goes into the grant log, where every member can read it.
	Purpose string
	// Types limits the request to these entity types, or [Body]. By default it asks for all.
	Types []string
}

// Body names the text between the entities, among the types of a request or grant.
const Body = entity.Body

// An Opening is a committed grant on a verified sealed file. Its methods read
// that file again, so use one at a time and keep the file open until then.
type Opening struct {
	Document DocumentID `json:"document"`
	Format   string     `json:"format"`
	// Grant is the id under which the log has this opening, and Types is what it permits.
	Grant string   `json:"grant"`
	Types []string `json:"types"`
	// Erased lists the records that are left out. Reading adds any that are erased meanwhile.
	Erased Ranges `json:"erased,omitempty"`

	client *Client
	source io.ReadSeeker
	file   *sealedFile
	grant  *chaincode.Grant
	key    *chaincode.ReaderKey
}

// Open verifies a sealed file against the ledger, and asks the owner's policy
// for its keys. It fails with [ErrDenied] if the caller may see nothing, and
// with [ErrErased] if no record is left.
func (c *Client) Open(ctx context.Context, sealed io.ReadSeeker, opts OpenOptions) (*Opening, error) {
	if _, err := sealed.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	f, err := c.check(ctx, sealed)
	if err != nil {
		return nil, err
	}
	if f.gone() {
		return nil, errorf(ErrErased, "document %s was erased by its owner", f.id())
	}
	if len(opts.Types) == 0 {
		opts.Types = f.keyTypes()
	}
	key, err := chaincode.NewReaderKey()
	if err != nil {
		return nil, err
	}
	grant, err := c.contract.Request(ctx, chaincode.Request{Document: f.id(), Types: opts.Types, Purpose: opts.Purpose, PublicKey: key.Public()})
	if err != nil {
		return nil, err
	}
	return &Opening{
		Document: f.id(), Format: f.header.Format, Grant: grant.ID, Types: grant.Types, Erased: f.erased(),
		client: c, source: sealed, file: f, grant: grant, key: key,
	}, nil
}

// keyTypes lists every type that the document may hold. Which it does hold is a secret.
func (f *sealedFile) keyTypes() []string { return keyTypes(f.header.Types) }

func keyTypes(added []string) []string {
	types := slices.Concat(entity.Builtin(), added, []string{Body})
	slices.Sort(types)
	return slices.Compact(types)
}

// HasBody reports whether the reader may see the text between the entities.
func (o *Opening) HasBody() bool { return slices.Contains(o.Types, Body) }

// Records yields what the reader may see of each record that is not erased,
// with every entity checked against its anchored hash.
func (o *Opening) Records(ctx context.Context) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for b, err := range o.batches(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, r := range b.records {
				if r != nil && !yield(r, nil) {
					return
				}
			}
		}
	}
}

// An openedBatch is a batch with what its released keys reveal.
type openedBatch struct {
	*seal.Batch
	index int
	// records has an element for each of the batch's, which is nil if that is
	// erased. It is empty for the batch that holds the original of a workbook or PDF.
	records []*Record
	keys    *chaincode.Keys
}

// batches reads the file again, releasing and opening some batches ahead.
func (o *Opening) batches(ctx context.Context) iter.Seq2[openedBatch, error] {
	return func(yield func(openedBatch, error) bool) {
		o.Erased = nil
		for b, err := range ordered.Map(ctx, runtime.GOMAXPROCS(0)+1, o.reread(ctx), o.release) {
			for i, r := range b.records {
				if r == nil {
					o.Erased = o.Erased.add(b.Records[i].Number)
				}
			}
			if !yield(b, err) {
				return
			}
		}
	}
}

// reread yields the batches that Open verified, or an error if the file has changed since.
func (o *Opening) reread(ctx context.Context) iter.Seq2[openedBatch, error] {
	return func(yield func(openedBatch, error) bool) {
		var r *seal.Reader
		_, err := o.source.Seek(0, io.SeekStart)
		if err == nil {
			r, err = seal.NewReader(bufio.NewReader(o.source))
		}
		if err != nil {
			yield(openedBatch{}, err)
			return
		}
		changed, i := seal.Invalidf(NoRecord, "the file changed while it was being read"), 0
		for b, err := range r.Batches(ctx) {
			if err == nil && (i == len(o.file.summaries) || !b.Summary().Equal(o.file.summaries[i])) {
				err = changed
			}
			if !yield(openedBatch{Batch: b, index: i}, err) || err != nil {
				return
			}
			i++
		}
		if i < len(o.file.summaries) {
			yield(openedBatch{}, changed)
		}
	}
}

// release fetches a batch's keys from the owner's peer, and opens its records.
func (o *Opening) release(ctx context.Context, b openedBatch) (openedBatch, error) {
	var err error
	if b.keys, err = o.client.contract.Release(ctx, o.grant, b.index, o.key); err != nil && !errors.Is(err, ErrErased) {
		return openedBatch{}, err
	}
	header := o.file.header
	if b.keys != nil && len(b.keys.Withdrawn) > 0 {
		return openedBatch{}, errorf(ErrDenied, "the policy of %s changed while the document was being opened; open it again", header.Owner)
	}
	if b.Records[0].Number > o.file.records() {
		return b, nil
	}
	b.records = make([]*Record, len(b.Records))
	if b.keys == nil {
		return b, nil
	}
	for i := range b.Records {
		sealed := &b.Records[i]
		keys := b.keys.Record(sealed.Number)
		if keys == nil {
			continue
		}
		opened, err := header.Open(sealed, b.keys.Types, keys)
		if err != nil {
			return openedBatch{}, err
		}
		b.records[i] = &Record{Number: sealed.Number, opened: opened, encoding: header.Encoding}
	}
	return b, nil
}
