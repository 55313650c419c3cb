package chaincode

import "time"

// The limits on the contract's inputs. Past one, a call fails with [ErrInvalid].
const (
	// MaxBatchRecords bounds the records of one batch.
	MaxBatchRecords = 4096
	// MaxDocumentBatches bounds the batches of one document.
	MaxDocumentBatches = 1 << 20
	// MaxCallBatches bounds the batches of one Deposit, Anchor, Discard or Status.
	MaxCallBatches = 1024
	// MaxReceiptBatches bounds the anchors of one receipt.
	MaxReceiptBatches = 64
	// MaxCallBytes bounds the packed hashes of one Anchor and the wrapped seeds
	// of one Deposit. It keeps a block well below Fabric's 100 MB messages.
	MaxCallBytes = 64 << 20
	// MaxArgumentBytes bounds any one argument.
	MaxArgumentBytes = 4 << 20
	// MaxParties bounds the parties of one document.
	MaxParties = 64
	// MaxKeyTypes bounds the types of a request or a deposit. It has room for
	// the built-in ones beside all that a detector can add.
	MaxKeyTypes = 512
	// MaxPurposeBytes bounds a request's purpose.
	MaxPurposeBytes = 512
	// MaxPolicyBytes bounds a policy's text.
	MaxPolicyBytes = 64 << 10
	// MaxPolicyBrackets bounds the depth to which Cedar's parser recurses.
	MaxPolicyBrackets = 4096
	// MaxLogPage bounds a page of the log, and DefaultLogPage is its usual size.
	MaxLogPage     = 1000
	DefaultLogPage = 100
)

// GrantLifetime is how long a grant can be used.
const GrantLifetime = time.Hour

// HashSize and SeedSize are the bytes of one entity hash and of one record's seed.
const (
	HashSize = 32
	SeedSize = 32
)
