package document

// Limits on input, each far above real use. docs/documents.md lists them.
const (
	// maxDocumentBytes bounds the formats that are read whole.
	maxDocumentBytes = 256 << 20
	// maxRecordBytes bounds a row, line or message of the formats that stream.
	maxRecordBytes = 32 << 20
	maxFields      = 2_000_000
	maxDepth       = 5_000
	maxColumns     = 16_384

	// A workbook may unpack to freeUnpackedBytes, and beyond that to
	// maxPackingRatio times its size. Its cells' text may be maxSheetExpansion
	// times as much again.
	freeUnpackedBytes = 16 << 20
	maxPackingRatio   = 100
	maxSheetExpansion = 16
	maxParts          = 10_000
)
