package client

import (
	"bufio"
	"context"
	"io"
	"slices"
	"time"

	"sealbook/chaincode"
	"sealbook/internal/seal"
	"sealbook/network"
)

// A Report describes a sealed file or proof that passed verification.
type Report struct {
	// Kind is "sealed" or "proof".
	Kind     string     `json:"kind"`
	Document DocumentID `json:"document"`
	// Submitter anchored the document, at Time by its own clock.
	Submitter string    `json:"submitter"`
	Time      time.Time `json:"time"`
	TxID      string    `json:"txId"`
	// Endorsers are the organisations whose peers signed the receipts.
	Endorsers []string `json:"endorsers"`
	Parties   []Party  `json:"parties"`
	ShareBody bool     `json:"shareBody"`
	// Records and Entities count those of a sealed file, or those that a proof discloses.
	Records  int    `json:"records"`
	Entities int    `json:"entities"`
	Format   string `json:"format,omitempty"`
	Model    string `json:"model,omitempty"`

	// Offline says that no ledger was asked, so that erasures are not known.
	Offline bool   `json:"offline"`
	Erased  Ranges `json:"erased,omitempty"`

	// Prover made the proof, which discloses Values.
	Prover string  `json:"prover,omitempty"`
	Values []Value `json:"values,omitempty"`
}

// Verify checks a sealed file or a proof against the ledger. Any member may; it
// needs no key and leaves no trace. A file that fails gives a [*VerifyError].
func (c *Client) Verify(ctx context.Context, file io.Reader) (*Report, error) {
	trust, err := c.Trust(ctx)
	if err != nil {
		return nil, err
	}
	trust = trust.ForLiveCheck()
	r, isProof := sniff(file)
	if isProof {
		return c.verifyProof(ctx, trust, r)
	}
	f, err := c.check(ctx, r)
	if err != nil {
		return nil, err
	}
	return f.report(trust)
}

// VerifyOffline checks a sealed file or a proof against the receipts that it
// carries. It needs no home and no ledger.
func VerifyOffline(ctx context.Context, trust *Trust, file io.Reader) (*Report, error) {
	r, isProof := sniff(file)
	if isProof {
		_, report, err := readProof(trust, r)
		return report, err
	}
	f, err := readSealed(ctx, r)
	if err != nil {
		return nil, err
	}
	return f.report(trust)
}

// Trust returns what [VerifyOffline] needs to know of the ledger. Its JSON is the trust file.
func (c *Client) Trust(ctx context.Context) (*Trust, error) { return c.contract.Trust(ctx) }

// ParseTrust reads a trust file.
func ParseTrust(data []byte) (*Trust, error) { return network.ParseTrust(data) }

func sniff(file io.Reader) (r io.Reader, isProof bool) {
	buffered := bufio.NewReader(file)
	head, _ := buffered.Peek(seal.SniffSize) // a short or failed read shows again when the file is parsed
	return buffered, seal.IsProof(head)
}

// report verifies the receipts that the file carries, and describes it.
func (f *sealedFile) report(trust *Trust) (*Report, error) {
	anchors, report, err := verifyReceipts(trust, f.id(), f.receipts)
	if err != nil {
		return nil, err
	}
	if err := f.compare(anchors); err != nil {
		return nil, err
	}
	report.Kind, report.Format, report.Model = "sealed", f.header.Format, f.header.Model
	report.Records, report.Offline, report.Erased = f.records(), f.status == nil, f.erased()
	for _, s := range f.summaries {
		report.Entities += s.Entities
	}
	return report, nil
}

// verifyReceipts returns the anchors that the receipts vouch for, and starts a report from them.
func verifyReceipts(trust *Trust, id DocumentID, receipts [][]byte) ([]chaincode.Anchor, *Report, error) {
	var anchors []chaincode.Anchor
	var endorsers []string
	for _, encoded := range receipts {
		receipt, err := network.ParseReceipt(encoded)
		if err != nil {
			return nil, nil, seal.Invalidf(NoRecord, "%v", err)
		}
		vouched, signers, err := trust.VerifyReceipt(receipt, id)
		if err != nil {
			return nil, nil, seal.Invalidf(NoRecord, "%v", err)
		}
		anchors, endorsers = append(anchors, vouched...), append(endorsers, signers...)
	}
	if len(anchors) == 0 {
		return nil, nil, seal.Invalidf(NoRecord, "it carries no receipt")
	}
	slices.Sort(endorsers)
	first := anchors[0]
	return anchors, &Report{
		Document: id, Submitter: first.Submitter, Time: first.Time, TxID: first.TxID,
		Endorsers: slices.Compact(endorsers), Parties: first.Parties, ShareBody: first.ShareBody,
	}, nil
}
