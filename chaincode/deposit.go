package chaincode

import (
	"crypto/subtle"
	"strconv"
)

// Deposit puts the wrapped seeds of batches, from the transient field, into the
// owner's collection. A deposit is written once: a batch that has its seeds or
// its anchor already is left alone.
func (*contract) Deposit(tx *transaction, batches []BatchID) (err error) {
	defer tag(&err)
	wrapped, err := tx.payloads(batches, "deposit its seeds")
	if err != nil {
		return err
	}
	if err := tx.requirePeer(tx.caller.Org); err != nil {
		return err
	}
	keyring, err := tx.peer.Keyring()
	if err != nil {
		return err
	}
	// A purged deposit looks unused, so the anchor is what says that an id is taken.
	anchors, err := tx.anchors(batches)
	if err != nil {
		return err
	}
	result := refuse(ErrUnchanged, "every batch has been deposited")
	for i, batch := range batches {
		if anchors[i] != nil {
			continue
		}
		stored, err := tx.deposit(keyring, batch, wrapped[i])
		if err != nil {
			return err
		}
		if stored {
			result = nil
		}
	}
	return result
}

func (tx *transaction) deposit(keyring *Keyring, batch BatchID, wrapped []byte) (stored bool, err error) {
	// Unwrapping now keeps out plain seeds, and seeds that could never be released.
	seeds, err := keyring.Unwrap(batch, wrapped)
	if err != nil {
		return false, err
	}
	earlier, err := tx.getPrivate(seedsKey(batch, 0))
	if err != nil {
		return false, err
	}
	if len(earlier) == 0 {
		return true, tx.stub.PutPrivateData(Collection(tx.peer.Org), seedsKey(batch, 0), wrapped)
	}
	earlierSeeds, err := keyring.Unwrap(batch, earlier)
	if err != nil {
		return false, err
	}
	if subtle.ConstantTimeCompare(earlierSeeds.marshal(), seeds.marshal()) != 1 {
		return false, refuse(ErrExists, "%s has been deposited with other seeds", batch)
	}
	return false, nil
}

// currentDeposit returns a batch's wrapped seeds, which are empty once all are
// shredded, and their generation: how often the deposit has been rewritten.
func (tx *transaction) currentDeposit(batch BatchID) (wrapped []byte, generation int, err error) {
	number, err := tx.getPrivate(generationKey(batch))
	if err != nil {
		return nil, 0, err
	}
	if len(number) > 0 {
		if generation, err = strconv.Atoi(string(number)); err != nil {
			return nil, 0, err
		}
	}
	wrapped, err = tx.getPrivate(seedsKey(batch, generation))
	return wrapped, generation, err
}

// unwrap opens the deposit of an anchored batch, and returns the peer's keyring too.
func (tx *transaction) unwrap(anchor *Anchor, wrapped []byte) (Seeds, *Keyring, error) {
	keyring, err := tx.peer.Keyring()
	if err != nil {
		return Seeds{}, nil, err
	}
	seeds, err := keyring.Unwrap(anchor.Batch, wrapped)
	if err == nil && len(seeds.Seeds) != anchor.Records*SeedSize {
		return Seeds{}, nil, refuse(ErrInvalid, "the deposit of %s does not hold one seed for each anchored record", anchor.Batch)
	}
	return seeds, keyring, err
}

// seed returns the seed of a record of the anchor's batch, in place.
func (s Seeds) seed(anchor *Anchor, record int) []byte {
	return s.Seeds[(record-anchor.First)*SeedSize:][:SeedSize]
}
