package entity

// An Entity is a sensitive value in a field. Start and End are byte offsets
// into the field's text.
type Entity struct {
	Type  string
	Text  string
	Start int
	End   int
	Score float32
	// Field is the field's index in its record, and Path is that field's path.
	Field int
	Path  string
}

// A Field is one decoded value of a record, with what its format says of it.
type Field struct {
	// Path names the field within its record. It is empty for plain text.
	Path string
	// Text is the value as UTF-8, with the format's escapes resolved.
	Text string
	// Label is the key, header or element name, as context for the detector.
	Label string
	Kind  Kind
	// Type is the entity type of a [Typed] field, and the likelier type of a [Name].
	Type string
}

// Kind is what a format knows about a field.
type Kind uint8

const (
	// Free text and unknown fields go through the whole detector.
	Free Kind = iota
	// A Typed field is one entity of Field.Type, less the space around it.
	Typed
	// A Name field is one entity, a person or an organisation: the detector says which.
	Name
	// Structure is a code, a unit or syntax. It holds no entity.
	Structure
)
