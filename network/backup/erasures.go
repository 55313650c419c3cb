package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/home"
)

// submittedDir holds, by document id, the fingerprints by which the client knows
// a repeated submission. An erasure removes one, since it confirms a guess at the content.
const submittedDir = "submitted"

// readErasures returns the batches with erased records on the embedded ledger of the home in dir.
func readErasures(ctx context.Context, dir string) ([]chaincode.BatchStatus, error) {
	h, err := home.OpenExisting(dir)
	if err != nil {
		return nil, err
	}
	contract, err := connect(ctx, h, "")
	if err != nil {
		return nil, err
	}
	defer contract.Close()
	var erasures []chaincode.BatchStatus
	seen := map[chaincode.DocumentID]bool{}
	for query := (chaincode.LogQuery{Kind: chaincode.KindErase, Limit: chaincode.MaxLogPage}); ; {
		page, err := contract.Log(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Entries {
			if seen[entry.Document] {
				continue
			}
			seen[entry.Document] = true
			batches, err := erasedBatches(ctx, contract, entry.Document)
			if err != nil {
				return nil, err
			}
			erasures = append(erasures, batches...)
		}
		if query.Cursor = page.Next; page.Next == "" {
			return erasures, nil
		}
	}
}

func erasedBatches(ctx context.Context, contract *network.Contract, doc chaincode.DocumentID) (erased []chaincode.BatchStatus, _ error) {
	for from, count := 0, 1; from < count; from += chaincode.MaxCallBatches {
		page, err := contract.Status(ctx, doc, from, chaincode.MaxCallBatches)
		if err != nil {
			return nil, err
		}
		for _, status := range page {
			if count = status.Anchor.Batches; len(status.Erased) > 0 {
				erased = append(erased, status)
			}
		}
	}
	return erased, nil
}

// repeatErasures makes the erasures on the embedded ledger of the home in dir,
// and counts the records that it still had.
func repeatErasures(ctx context.Context, dir string, erasures []chaincode.BatchStatus) (records int, _ error) {
	for _, erasure := range erasures {
		n, err := repeatErasure(ctx, dir, erasure)
		if err != nil {
			return records, err
		}
		records += n
	}
	return records, nil
}

func repeatErasure(ctx context.Context, dir string, erasure chaincode.BatchStatus) (records int, _ error) {
	h, err := home.OpenExisting(dir)
	if err != nil {
		return 0, err
	}
	batch := erasure.Anchor.Batch
	contract, err := connect(ctx, h, "admin@"+batch.Document.Owner)
	if errors.Is(err, home.ErrNoIdentity) {
		return 0, nil // The owner joined after the backup.
	}
	if err != nil {
		return 0, err
	}
	defer contract.Close()
	before, err := contract.Status(ctx, batch.Document, batch.Index, 1)
	if errors.Is(err, chaincode.ErrNotFound) {
		// The backup may have caught the batch between its deposit and its anchor.
		_, err = contract.Discard(ctx, []chaincode.BatchID{batch})
		return 0, err
	}
	if err != nil {
		return 0, err
	}
	if err := contract.Erase(ctx, batch, erasure.Erased); err != nil {
		return 0, err
	}
	err = os.Remove(filepath.Join(h.For(home.Embedded).Dir(), submittedDir, batch.Document.ID+".json"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	for _, record := range erasure.Erased {
		// Record 0 is a table's header.
		if _, found := slices.BinarySearch(before[0].Erased, record); !found && record > 0 {
			records++
		}
	}
	return records, nil
}

func connect(ctx context.Context, h *home.Home, name string) (*network.Contract, error) {
	h = h.For(home.Embedded)
	id, err := h.Identity(name)
	if err != nil {
		return nil, err
	}
	return h.Connect(ctx, id)
}
